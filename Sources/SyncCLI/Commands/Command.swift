import SyncCore

/// A row of a program's command table.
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

    func accepts(_ arguments: [String]) -> Bool {
      switch self {
      case .none: arguments.isEmpty
      case .fixed(let names): arguments.count == names.count
      case .names: !arguments.contains("")
      case .words: !arguments.isEmpty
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
    _ name: String,
    _ operands: Operands = .none,
    _ summary: String,
    example: String,
    options: [Option] = [],
    run: @escaping @Sendable (Invocation) throws -> ExitCode
  ) {
    self.name = name
    self.operands = operands
    self.summary = summary
    self.example = example
    self.options = options
    self.run = run
  }

  var synopsis: String { "\(name) \(operands.synopsis)".trimmed }
}
