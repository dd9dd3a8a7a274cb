import CSyncSQLite

/// A prepared statement that finalizes itself.
final class Statement {
  let handle: OpaquePointer?
  let text: String
  private let columnNames: [String]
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
  }

  deinit { sqlite3_finalize(handle) }

  /// Visits rows while `body` returns true.
  func forEachRow(_ values: [SQL.Value], _ body: (Row) throws -> Bool) throws {
    defer {
      // A statement that is not reset pins the WAL, and keeps the last body that it was given.
      sqlite3_reset(handle)
      sqlite3_clear_bindings(handle)
    }
    for (index, value) in values.enumerated() {
      guard bind(value, to: Int32(index + 1)) == SQLITE_OK else { throw lastError }
    }
    while try step() {
      likelyColumn = 0
      guard try body(Row(statement: self)) else { return }
    }
  }

  func column(named name: String) throws -> Int32 {
    let isAsExpected = likelyColumn < columnNames.count && columnNames[likelyColumn] == name
    guard let column = isAsExpected ? likelyColumn : columnNames.firstIndex(of: name) else {
      throw SQLiteError(misread: "there is no column \(name)", sql: text)
    }
    likelyColumn = column + 1
    return Int32(column)
  }

  /// Returns false at the end.
  private func step() throws -> Bool {
    switch sqlite3_step(handle) {
    case SQLITE_ROW: return true
    case SQLITE_DONE: return false
    default: throw lastError
    }
  }

  private func bind(_ value: SQL.Value, to parameter: Int32) -> Int32 {
    switch value {
    case .null:
      return sqlite3_bind_null(handle, parameter)
    case .integer(let number):
      return sqlite3_bind_int64(handle, parameter, Int64(number))
    case .text(var text):
      return text.withUTF8 { sync_bind_text(handle, parameter, $0.baseAddress, UInt64($0.count)) }
    case .blob(let bytes):
      return sync_bind_blob(handle, parameter, bytes, UInt64(bytes.count))
    }
  }

  private var lastError: SQLiteError { SQLiteError(sqlite3_db_handle(handle), sql: text) }
}
