extension Connection {
  /// `expectedCount` spares a large result the copies that growing it would take.
  package func rows<Value>(_ sql: SQL, expectedCount: Int = 0, read: (Row) throws -> Value) throws
    -> [Value]
  {
    var values: [Value] = []
    values.reserveCapacity(expectedCount)
    try forEachRow(sql) { row in
      values.append(try read(row))
      return true
    }
    return values
  }

  package func first<Value>(_ sql: SQL, read: (Row) throws -> Value?) throws -> Value? {
    var value: Value?
    try forEachRow(sql) { row in
      value = try read(row)
      return false
    }
    return value
  }

  /// Whether a query has any row.
  package func exists(_ sql: SQL) throws -> Bool {
    try first(sql) { _ in true } ?? false
  }

  // MARK: Queries of one column

  /// Nil if there is no row, or its value is NULL.
  package func int(_ sql: SQL) throws -> Int? {
    var number: Int?
    try forEachRow(sql) { row in
      number = row.int(at: 0)
      return false
    }
    return number
  }

  /// For a count or a pragma, which always has a value.
  package func number(_ sql: SQL) throws -> Int {
    guard let number = try int(sql) else {
      throw SQLiteError(misread: "there is no result", sql: sql.template.text)
    }
    return number
  }

  /// Nil if there is no row, or its value is NULL.
  package func text(_ sql: SQL) throws -> String? {
    try first(sql) { $0.text(at: 0) }
  }

  /// NULLs are left out.
  package func ints(_ sql: SQL) throws -> [Int] {
    try rows(sql) { $0.int(at: 0) }.compactMap { $0 }
  }

  /// NULLs are left out.
  package func texts(_ sql: SQL) throws -> [String] {
    try rows(sql) { $0.text(at: 0) }.compactMap { $0 }
  }
}
