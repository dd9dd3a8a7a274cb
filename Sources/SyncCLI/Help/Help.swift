import SyncCore

/// A term and its meaning, as the help and the man page list them.
struct Definition {
  let term: String
  let meaning: String
}

extension Option {
  var definition: Definition { Definition(term: synopsis, meaning: summary) }
}

extension String {
  /// Without its full stop.
  var firstSentence: String { cut(at: ".").head }
}

extension Program {
  private static let paragraphWidth = 80
  private static let tableWidth = 100

  var help: String {
    let commandDefinitions = commands.map { command in
      Definition(term: command.synopsis, meaning: command.summary.firstSentence + ".")
    }
    return """
      \(name): \(summary)

      Usage: \(name) COMMAND [OPTIONS]

      Commands:
      \(Self.table(of: commandDefinitions))

      Options:
      \(Self.table(of: options.map(\.definition)))

      Example:
        \(name) \(commands.first?.example ?? "")

      For more on a command: \(name) COMMAND --help
      """
  }

  func help(for command: Command) -> String {
    let summaryLines = TextLayout.wrap(command.summary, width: Self.paragraphWidth)
    let allOptions = command.options + options
    return """
      Usage: \(name) \(command.synopsis) [OPTIONS]

      \(summaryLines.joined(separator: "\n"))

      Options:
      \(Self.table(of: allOptions.map(\.definition)))

      Example:
        \(name) \(command.example)
      """
  }

  private static func table(of definitions: [Definition]) -> String {
    let indent = "  "
    let gap = 2
    let longestTerm = definitions.map(\.term.count).max() ?? 0
    let termWidth = longestTerm + gap
    let meaningWidth = tableWidth - indent.count - termWidth

    var lines: [String] = []
    for definition in definitions {
      let meaningLines = TextLayout.wrap(definition.meaning, width: meaningWidth)
      for (index, meaning) in meaningLines.enumerated() {
        let term = index == 0 ? definition.term : ""
        lines.append(indent + TextLayout.pad(term, to: termWidth) + meaning)
      }
    }
    return lines.joined(separator: "\n")
  }
}
