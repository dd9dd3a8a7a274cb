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
    "\(numbers.json.text)"
  }
}

/// A literal stays at one address for as long as the program runs. So the prepared statement for a
/// template can be found without making its text.
extension SQL.Template: Hashable {
  static func == (left: Self, right: Self) -> Bool {
    left.literals.elementsEqual(right.literals) { address(of: $0) == address(of: $1) }
  }

  func hash(into hasher: inout Hasher) {
    hasher.combine(literals.reduce(0) { $0 &+ Self.address(of: $1) })
  }

  private static func address(of literal: StaticString) -> UInt {
    guard literal.hasPointerRepresentation else { return UInt(literal.unicodeScalar.value) }
    return UInt(bitPattern: literal.utf8Start)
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
    append(set: keys.json)
  }

  package mutating func appendInterpolation(_ names: [String]) {
    append(set: names.json)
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

  private mutating func append(set: JSON) {
    appendLiteral("(SELECT value FROM json_each(")
    append(.text(set.text))
    appendLiteral("))")
  }

  private mutating func append(_ value: Value?) {
    template.literals.append("?")
    values.append(value ?? .null)
  }
}
