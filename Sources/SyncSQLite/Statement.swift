import CSyncSQLite

/// A prepared statement that finalizes itself.
final class Statement {
  let handle: OpaquePointer?
  let text: String
  private let columnNames: [String]
  /// By their columns, the addresses of the literals that have named them. Those compare at once.
  private var knownNames: [UInt]
  /// Columns are mostly read in their order, so the search for a name starts after the last one.
  private var likelyColumn = 0

  init(_ text: String, on connection: OpaquePointer?) throws {
    var handle: OpaquePointer?
    let flags = UInt32(SQLITE_PREPARE_PERSISTENT)
    guard sqlite3_prepare_v3(connection, text, -1, flags, &handle, nil) == SQLITE_OK else {
      throw SQLiteError(connection, sql: text)
    }
    self.handle = handle
    self.text = text
    columnNames = (0..<sqlite3_column_count(handle)).map { column in
      sqlite3_column_name(handle, column).map { String(cString: $0) } ?? ""
    }
    knownNames = columnNames.map { _ in 0 }
  }

  deinit { sqlite3_finalize(handle) }

  /// Visits rows while `body` returns true.
  func forEachRow(_ values: [SQL.Value], _ body: (Row) throws -> Bool) throws {
    try withBound(values, from: 0) {
      defer { reset() }
      while try step() {
        likelyColumn = 0
        guard try body(Row(statement: self)) else { return }
      }
    }
  }

  func column(named name: StaticString) throws -> Int32 {
    let address = name.address
    var column = likelyColumn
    if column >= knownNames.count || knownNames[column] != address {
      guard let found = knownNames.firstIndex(of: address) ?? columnNames.firstIndex(of: "\(name)")
      else { throw SQLiteError(misread: "there is no column \(name)", sql: text) }
      column = found
      knownNames[column] = address
    }
    likelyColumn = column + 1
    return Int32(column)
  }

  /// A statement that is not reset pins the WAL, and points to the values that it was lent.
  private func reset() {
    sqlite3_reset(handle)
    sqlite3_clear_bindings(handle)
  }

  /// Returns false at the end.
  private func step() throws -> Bool {
    switch sqlite3_step(handle) {
    case SQLITE_ROW: return true
    case SQLITE_DONE: return false
    default: throw lastError
    }
  }

  /// Lends the values to SQLite for the length of `body`, so that it need not copy them.
  private func withBound(_ values: [SQL.Value], from start: Int, _ body: () throws -> Void) throws {
    for index in start..<values.count {
      let parameter = Int32(index + 1)
      switch values[index] {
      case .null:
        try check(sqlite3_bind_null(handle, parameter))
      case .integer(let number):
        try check(sqlite3_bind_int64(handle, parameter, Int64(number)))
      case .text(var text):
        return try text.withUTF8 {
          try check(sync_bind_text(handle, parameter, $0.baseAddress, UInt64($0.count)))
          try withBound(values, from: index + 1, body)
        }
      case .blob(let bytes):
        return try bytes.withUnsafeBytes {
          try check(sync_bind_blob(handle, parameter, $0.baseAddress, UInt64($0.count)))
          try withBound(values, from: index + 1, body)
        }
      }
    }
    try body()
  }

  private func check(_ codeOfBinding: Int32) throws {
    guard codeOfBinding != SQLITE_OK else { return }
    defer { reset() }
    throw lastError
  }

  private var lastError: SQLiteError { SQLiteError(sqlite3_db_handle(handle), sql: text) }
}
