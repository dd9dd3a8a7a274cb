import FoundationEssentials
import SyncCore

/// A statement, or a part of one, with its values where they are used.
///
/// ```swift
/// try db.run("UPDATE list SET title = \(title) WHERE key = \(key)")
/// ```
///
/// An interpolated value becomes a bound parameter, with times and durations in whole seconds. Only
/// literals can become SQL text.
package struct SQL: Sendable {
  enum Value {
    case null
    case integer(Int)
    case text(String)
    case blob([UInt8])
  }

  /// The text, in the pieces that it was written in.
  struct Template {
    var literals: [StaticString] = []

    var text: String { literals.map(\.description).joined() }
  }

  private(set) var template = Template()
  private(set) var values: [Value] = []

  /// One value with a JSON array, for `json_each`, whose `key` then counts the numbers from 0.
  package static func array(_ numbers: [Int]) -> SQL {
    "\(text(of: numbers))"
  }

  private static func text(of numbers: [Int]) -> String {
    var text = "["
    for number in numbers {
      if text.utf8.count > 1 { text += "," }
      text += String(number)
    }
    return text + "]"
  }
}

/// A literal stays at one address for as long as the program runs. So the prepared statement for a
/// template can be found without making its text.
extension SQL.Template: Hashable {
  static func == (left: Self, right: Self) -> Bool {
    left.literals.count == right.literals.count
      && left.literals.indices.allSatisfy {
        left.literals[$0].address == right.literals[$0].address
      }
  }

  func hash(into hasher: inout Hasher) {
    hasher.combine(literals.reduce(0) { $0 &+ $1.address })
  }
}

extension StaticString {
  var address: UInt {
    hasPointerRepresentation ? UInt(bitPattern: utf8Start) : UInt(unicodeScalar.value)
  }
}

extension SQL: ExpressibleByStringInterpolation, StringInterpolationProtocol {
  package init(stringLiteral text: StaticString) {
    template.literals = [text]
  }

  package init(stringInterpolation sql: SQL) {
    self = sql
  }

  package init(literalCapacity: Int, interpolationCount: Int) {
    template.literals.reserveCapacity(2 * interpolationCount + 1)
    values.reserveCapacity(interpolationCount)
  }

  package mutating func appendLiteral(_ text: StaticString) {
    template.literals.append(text)
  }

  package mutating func appendInterpolation(_ part: SQL) {
    template.literals += part.template.literals
    values += part.values
  }

  package mutating func appendInterpolation(_ number: Int?) {
    append(number.map(Value.integer))
  }

  package mutating func appendInterpolation(_ text: String?) {
    append(text.map(Value.text))
  }

  package mutating func appendInterpolation(_ bytes: [UInt8]) {
    append(.blob(bytes))
  }

  /// Stands for a set, as in `WHERE key IN \(keys)`.
  package mutating func appendInterpolation(_ keys: [Int]) {
    append(set: Self.text(of: keys))
  }

  package mutating func appendInterpolation(_ names: [String]) {
    append(set: names.json.text)
  }

  package mutating func appendInterpolation(_ flag: Bool) {
    append(.integer(flag ? 1 : 0))
  }

  package mutating func appendInterpolation(_ date: Date?) {
    appendInterpolation(date?.unixSeconds)
  }

  package mutating func appendInterpolation(_ duration: Duration) {
    appendInterpolation(duration.wholeSeconds)
  }

  private mutating func append(set: String) {
    appendLiteral("(SELECT value FROM json_each(")
    append(.text(set))
    appendLiteral("))")
  }

  private mutating func append(_ value: Value?) {
    template.literals.append("?")
    values.append(value ?? .null)
  }
}
