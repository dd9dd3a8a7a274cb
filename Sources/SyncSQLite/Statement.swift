import CSyncSQLite
import FoundationEssentials
import SyncCore

/// A prepared statement that finalizes itself.
final class Statement {
  private let handle: OpaquePointer?
  let sql: String

  init(_ sql: String, on connection: OpaquePointer?) throws {
    var handle: OpaquePointer?
    guard
      sqlite3_prepare_v3(connection, sql, -1, UInt32(SQLITE_PREPARE_PERSISTENT), &handle, nil)
        == SQLITE_OK
    else {
      throw SQLiteError(connection, sql: sql)
    }
    self.handle = handle
    self.sql = sql
  }

  deinit { sqlite3_finalize(handle) }

  /// Visits rows while `body` returns true. The statement is always reset, so that it cannot pin the WAL.
  func forEachRow(_ values: [any SQLValue], _ body: (Row) throws -> Bool) throws {
    defer {
      sqlite3_reset(handle)
      // A cached statement would otherwise keep the last body that it was given.
      sqlite3_clear_bindings(handle)
    }
    for index in values.indices {
      guard values[index].bind(to: Parameter(statement: handle, index: Int32(index + 1))) else {
        throw error
      }
    }
    while true {
      switch sqlite3_step(handle) {
      case SQLITE_ROW: if try !body(Row(statement: handle)) { return }
      case SQLITE_DONE: return
      default: throw error
      }
    }
  }

  private var error: SQLiteError { SQLiteError(sqlite3_db_handle(handle), sql: sql) }
}

/// The present row of a query. It is valid only inside the closure that receives it. NULL reads as nil.
package struct Row {
  fileprivate let statement: OpaquePointer?

  // One call for the column and the rest on its value is cheaper than several calls for the column.
  private func value(_ column: Int32) -> OpaquePointer? {
    let value = sqlite3_column_value(statement, column)
    return sqlite3_value_type(value) == SQLITE_NULL ? nil : value
  }

  package func int(_ column: Int32) -> Int? { value(column).map { Int(sqlite3_value_int64($0)) } }
  package func bool(_ column: Int32) -> Bool { sqlite3_column_int64(statement, column) != 0 }
  package func date(_ column: Int32) -> Date? {
    guard let seconds = int(column) else { return nil }
    return Date(timeIntervalSince1970: Double(seconds))
  }

  package func text(_ column: Int32) -> String? {
    value(column).map { String(decoding: buffer($0), as: UTF8.self) }
  }

  package func bytes(_ column: Int32) -> [UInt8]? { value(column).map { Array(buffer($0)) } }

  private func buffer(_ value: OpaquePointer) -> UnsafeBufferPointer<UInt8> {
    let start = sqlite3_value_blob(value)?.assumingMemoryBound(to: UInt8.self)
    return UnsafeBufferPointer(
      start: start, count: start == nil ? 0 : Int(sqlite3_value_bytes(value)))
  }
}
