import SyncCore

/// A command line, parsed against a program's table.
package struct Invocation: Sendable {
  private struct GivenOption {
    let option: Option
    var value = ""
  }

  package let program: Program
  package let environment: Environment
  package private(set) var command: Command?
  package private(set) var arguments: [String] = []
  private var given: [GivenOption] = []

  /// Options may stand before or after the command, and `--` ends them.
  package init(_ words: [String], program: Program, environment: Environment) throws {
    self.program = program
    self.environment = environment
    try parse(words)

    let runsCommand = !has(.help) && !has(.version)
    if runsCommand {
      try validate()
    }
  }

  package func has(_ option: Option) -> Bool {
    given.contains { $0.option == option }
  }

  package func values(_ option: Option) -> [String] {
    given.filter { $0.option == option }.map(\.value)
  }

  package func value(_ option: Option) -> String? {
    values(option).last
  }

  /// The argument at a place that the command's table promises.
  package func argument(_ index: Int) -> String {
    arguments.dropFirst(index).first ?? ""
  }

  package func count(_ option: Option, least: Int) throws -> Int? {
    guard let text = value(option) else { return nil }
    guard let count = Int(text), count >= least else {
      throw option.refusal(of: text, expected: "a whole number from \(least) up")
    }
    return count
  }

  package func duration(_ option: Option) throws -> Duration? {
    guard let text = value(option) else { return nil }
    guard let duration = Duration(parsing: text) else {
      throw option.refusal(of: text, expected: "a duration such as 30s or 5m")
    }
    return duration
  }

  // MARK: Parsing

  private mutating func parse(_ words: [String]) throws {
    var rest = words[...]
    while let word = rest.popFirst(), word != "--" {
      let isOption = word.hasPrefix("-") && word != "-"
      if isOption {
        try take(option: word, from: &rest)
      } else {
        try take(operand: word)
      }
    }
    for word in rest {
      try take(operand: word)
    }
  }

  private mutating func take(operand word: String) throws {
    if command != nil {
      arguments.append(word)
    } else if word == "help" {
      given.append(GivenOption(option: .help))
    } else if let named = program.commands.first(where: { $0.name == word }) {
      command = named
    } else {
      let suggestion = word.suggestion(from: program.commandNames)
      throw Failure(.usage, "unknown command \(word.quoted); \(suggestion)")
    }
  }

  private mutating func take(option word: String, from rest: inout ArraySlice<String>) throws {
    let written = OptionWord(word)
    guard let option = knownOptions.first(where: { $0.spellings.contains(written.spelling) }) else {
      let suggestion = written.spelling.suggestion(from: knownOptions.map(\.longSpelling).unique())
      try take(nonOption: word, problem: "unknown option \(written.spelling.quoted); \(suggestion)")
      return
    }

    if let placeholder = option.value {
      guard let value = written.attachedValue ?? rest.popFirst(), !value.isEmpty else {
        throw Failure(.usage, "\(written.spelling) needs a value: \(placeholder)")
      }
      given.append(GivenOption(option: option, value: value))
    } else if written.attachedValue == nil {
      given.append(GivenOption(option: option))
    } else {
      try take(nonOption: word, problem: "\(written.spelling) takes no value")
    }
  }

  /// A word that only looks like an option is a mistake, unless the command takes any words.
  private mutating func take(nonOption word: String, problem: String) throws {
    guard command?.operands == .words else { throw Failure(.usage, problem) }
    arguments.append(word)
  }

  /// Until the command has been named, the options of every command count.
  private var knownOptions: [Option] {
    let commandOptions = command?.options ?? program.commands.flatMap(\.options)
    return program.options + commandOptions
  }

  private func validate() throws {
    guard let command else { return }
    if let stray = given.first(where: { !knownOptions.contains($0.option) }) {
      throw Failure(.usage, "\(stray.option.longSpelling) is not an option of \(command.name)")
    }
    guard command.operands.accepts(arguments) else {
      throw Failure(.usage, "usage: \(program.name) \(command.synopsis)")
    }
  }
}

/// An option as it was typed: `--limit`, `--limit=5`, `-c` or `-cFILE`.
private struct OptionWord {
  let spelling: String
  let attachedValue: String?

  init(_ word: String) {
    if word.hasPrefix("--") {
      let (head, tail) = word.cut(at: "=")
      spelling = head
      attachedValue = tail
    } else {
      let dashAndLetter = 2
      spelling = String(word.prefix(dashAndLetter))
      attachedValue = String(word.dropFirst(dashAndLetter)).nonEmpty
    }
  }
}
