/// A statement, or a part of one, with its values where they are used.
///
/// ```swift
/// try db.run("UPDATE list SET title = \(title) WHERE key = \(key)")
/// ```
///
/// An interpolated value becomes a bound parameter. Only literals can become SQL text.
package struct SQL: Sendable {
  private(set) var literals: [StaticString] = []
  private(set) var values: [SQLValue] = []

  /// The part of an INSERT that follows the table's name: `(a, b) VALUES (?, ?)`.
  package static func values(_ columns: KeyValuePairs<StaticString, any SQLBindable>) -> SQL {
    var sql = SQL(literalCapacity: 0, interpolationCount: columns.count)
    for (index, column) in columns.enumerated() {
      sql.appendLiteral(index == 0 ? "(" : ", ")
      sql.appendLiteral(column.key)
    }
    for (index, column) in columns.enumerated() {
      sql.appendLiteral(index == 0 ? ") VALUES (?" : ", ?")
      sql.values.append(column.value.sqlValue)
    }
    sql.appendLiteral(")")
    return sql
  }

  var text: String { literals.map(\.description).joined() }

  /// Equal only for statements of the same text, and much cheaper to make than that text: a
  /// literal stays at one address for as long as the program runs.
  var identity: [UInt] {
    literals.map { literal in
      guard literal.hasPointerRepresentation else { return UInt(literal.unicodeScalar.value) }
      return UInt(bitPattern: literal.utf8Start)
    }
  }
}

extension SQL: ExpressibleByStringInterpolation, StringInterpolationProtocol {
  package init(stringLiteral text: StaticString) {
    literals = [text]
  }

  package init(stringInterpolation sql: SQL) {
    self = sql
  }

  package init(literalCapacity: Int, interpolationCount: Int) {
    literals.reserveCapacity(3 * interpolationCount + 1)
    values.reserveCapacity(interpolationCount)
  }

  package mutating func appendLiteral(_ text: StaticString) {
    literals.append(text)
  }

  package mutating func appendInterpolation(_ value: (some SQLBindable)?) {
    literals.append("?")
    values.append(value.sqlValue)
  }

  package mutating func appendInterpolation(_ part: SQL) {
    literals += part.literals
    values += part.values
  }
}
