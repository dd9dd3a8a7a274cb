import SyncCore

/// A program's command table. Parsing, help, the man page and the completions all come from it.
package struct Program: Sendable {
  package let name: String
  package let summary: String
  /// The options that every command takes.
  package let options: [Option]
  package let commands: [Command]
  /// Environment variables, with what each does.
  package let variables: KeyValuePairs<String, String>

  package init(
    name: String, summary: String, options: [Option], commands: [Command],
    variables: KeyValuePairs<String, String>
  ) {
    (self.name, self.summary, self.variables) = (name, summary, variables)
    self.options = options + [.help, .version]
    self.commands = commands + [.manual, .completions]
  }
}

package struct Command: Sendable {
  /// What a command's arguments are, for their number and their completion.
  package enum Operands: Sendable, Equatable {
    case none
    /// Exactly these.
    case fixed([String])
    /// Any number of lists and sources.
    case names
    /// One or more words, which may start with a dash.
    case words

    var synopsis: String {
      switch self {
      case .none: ""
      case .fixed(let names): names.joined(separator: " ")
      case .names: "[NAME...]"
      case .words: "WORDS..."
      }
    }
  }

  package let name: String
  package let operands: Operands
  package let summary: String
  /// A command line, without the program's name.
  package let example: String
  package let options: [Option]
  package let run: @Sendable (Invocation) throws -> ExitCode

  package init(
    _ name: String, _ operands: Operands = .none, _ summary: String, example: String,
    options: [Option] = [],
    run: @escaping @Sendable (Invocation) throws -> ExitCode
  ) {
    (self.name, self.operands, self.summary, self.options, self.run) = (
      name, operands, summary, options, run
    )
    self.example = example
  }

  var synopsis: String { "\(name) \(operands.synopsis)".trimmed }
}

package struct Option: Sendable, Hashable {
  static let help = Option("help", short: "h", "Show this help.")
  static let version = Option("version", "Show the version.")

  package let name: String
  package let short: String?
  /// The placeholder for the option's value; nil for a flag.
  package let value: String?
  package let summary: String

  package init(_ name: String, short: String? = nil, value: String? = nil, _ summary: String) {
    (self.name, self.short, self.value, self.summary) = (name, short, value, summary)
  }

  var spellings: [String] { (short.map { ["-" + $0] } ?? []) + ["--" + name] }
  var synopsis: String { spellings.joined(separator: ", ") + (value.map { " " + $0 } ?? "") }
}

package enum ExitCode: Int32, CaseIterable, Sendable {
  case done
  case failed
  case usage
  case cache
  case missing

  var meaning: String {
    switch self {
    case .done: "Done."
    case .failed:
      "A refresh or a request failed, or the cache is unhealthy. What succeeded is kept."
    case .usage: "A mistake in the command line or the config."
    case .cache: "The cache cannot be opened or written, or another worker is running."
    case .missing:
      "Nothing there: no cache yet, or the list or entry is unknown, never loaded or expired."
    }
  }
}
