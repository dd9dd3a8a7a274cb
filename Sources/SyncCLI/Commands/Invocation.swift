import SyncCore

/// A command line, parsed against a program's table.
package struct Invocation: Sendable {
  package let program: Program
  package let environment: Environment
  package private(set) var command: Command?
  package private(set) var arguments: [String] = []
  private var given: [(option: Option, value: String)] = []

  /// Options may stand before or after the command, and `--` ends them.
  package init(_ words: [String], program: Program, environment: Environment) throws {
    (self.program, self.environment) = (program, environment)
    var rest = words[...]
    var endsOptions = false
    while let word = rest.popFirst() {
      if word == "--", !endsOptions {
        endsOptions = true
      } else if endsOptions || !word.hasPrefix("-") || word == "-" {
        try take(operand: word)
      } else {
        try take(option: word, from: &rest)
      }
    }
    if !has(.help), !has(.version) { try validate() }
  }

  package func has(_ option: Option) -> Bool { given.contains { $0.option == option } }
  package func values(_ option: Option) -> [String] {
    given.filter { $0.option == option }.map(\.value)
  }
  package func value(_ option: Option) -> String? { values(option).last }

  /// The argument at a place that the command's table promises.
  package func argument(_ index: Int) -> String { arguments.dropFirst(index).first ?? "" }

  package func count(_ option: Option, least: Int) throws -> Int? {
    try value(option).map { text in
      guard let count = Int(text), count >= least else {
        throw Failure(
          .usage, "--\(option.name) takes a whole number from \(least) up, not \(text.quoted)")
      }
      return count
    }
  }

  package func duration(_ option: Option) throws -> Duration? {
    try value(option).map { text in
      guard let duration = Duration(parsing: text) else {
        throw Failure(
          .usage, "--\(option.name) takes a duration such as 30s or 5m, not \(text.quoted)")
      }
      return duration
    }
  }

  private mutating func take(operand word: String) throws {
    guard command == nil else { return arguments.append(word) }
    if word == "help" { return given.append((.help, "")) }
    command = program.commands.first { $0.name == word }
    guard command != nil else {
      throw Failure(
        .usage,
        "unknown command \(word.quoted); \(word.suggestion(from: program.commands.map(\.name)))")
    }
  }

  private mutating func take(option word: String, from rest: inout ArraySlice<String>) throws {
    let known = program.options + (command?.options ?? program.commands.flatMap(\.options))
    let (spelling, attached) =
      word.hasPrefix("--")
      ? word.cut(at: "=") : (String(word.prefix(2)), String(word.dropFirst(2)).nonEmpty)
    let match = known.first { $0.spellings.contains(spelling) }
    guard let option = match, option.value != nil || attached == nil else {
      if command?.operands == .words { return arguments.append(word) }
      let problem =
        match == nil
        ? "unknown option \(spelling.quoted); \(spelling.suggestion(from: known.map { "--" + $0.name }.unique()))"
        : "\(spelling) takes no value"
      throw Failure(.usage, problem)
    }
    guard let placeholder = option.value else { return given.append((option, "")) }
    guard let value = (attached ?? rest.popFirst())?.nonEmpty else {
      throw Failure(.usage, "\(spelling) needs a value: \(placeholder)")
    }
    given.append((option, value))
  }

  private func validate() throws {
    guard let command else { return }
    if let stray = given.first(where: { !(program.options + command.options).contains($0.option) })
    {
      throw Failure(.usage, "--\(stray.option.name) is not an option of \(command.name)")
    }
    let fits =
      switch command.operands {
      case .none: arguments.isEmpty
      case .fixed(let names): arguments.count == names.count
      case .names: !arguments.contains("")
      case .words: !arguments.isEmpty
      }
    guard fits else { throw Failure(.usage, "usage: \(program.name) \(command.synopsis)") }
  }
}
