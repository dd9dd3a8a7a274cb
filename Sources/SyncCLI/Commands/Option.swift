import SyncCore

/// A flag, or an option with a value.
package struct Option: Sendable, Hashable {
  static let help = Option("help", short: "h", "Show this help.")
  static let version = Option("version", "Show the version.")

  package let name: String
  package let short: String?
  /// The placeholder for the option's value; nil for a flag.
  package let value: String?
  package let summary: String

  package init(_ name: String, short: String? = nil, value: String? = nil, _ summary: String) {
    self.name = name
    self.short = short
    self.value = value
    self.summary = summary
  }

  var isFlag: Bool { value == nil }
  var longSpelling: String { "--" + name }

  var spellings: [String] {
    guard let short else { return [longSpelling] }
    return ["-" + short, longSpelling]
  }

  /// As in `-c, --config FILE`.
  var synopsis: String {
    let names = spellings.joined(separator: ", ")
    guard let value else { return names }
    return "\(names) \(value)"
  }

  package func refusal(of text: String, expected: String) -> Failure {
    Failure(.usage, "\(longSpelling) takes \(expected), not \(text.quoted)")
  }
}
