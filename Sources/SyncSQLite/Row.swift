import CSyncSQLite
import FoundationEssentials
import SyncCore

/// The present row of a query. It is valid only inside the closure that receives it.
///
/// A column is read by its name, as the type that is asked for. NULL reads as nil where that type
/// is optional, and is an error where it is not.
package struct Row {
  let statement: Statement

  package subscript(name: StaticString) -> Int? {
    get throws { int(at: try statement.column(named: name)) }
  }

  package subscript(name: StaticString) -> String? {
    get throws { text(at: try statement.column(named: name)) }
  }

  package subscript(name: StaticString) -> Date? {
    get throws { int(at: try statement.column(named: name)).map(Date.init(unixSeconds:)) }
  }

  package subscript(name: StaticString) -> Bool? {
    get throws { int(at: try statement.column(named: name)).map { $0 != 0 } }
  }

  package subscript(name: StaticString) -> Int {
    get throws { try required(self[name] as Int?, name) }
  }

  package subscript(name: StaticString) -> String {
    get throws { try required(self[name] as String?, name) }
  }

  package subscript(name: StaticString) -> Date {
    get throws { try required(self[name] as Date?, name) }
  }

  package subscript(name: StaticString) -> Bool {
    get throws { try required(self[name] as Bool?, name) }
  }

  package subscript(name: StaticString) -> [UInt8] {
    get throws {
      Array(Self.bytes(of: try required(value(at: statement.column(named: name)), name)))
    }
  }

  func int(at column: Int32) -> Int? {
    value(at: column).map { Int(sqlite3_value_int64($0)) }
  }

  func text(at column: Int32) -> String? {
    value(at: column).map { String(decoding: Self.bytes(of: $0), as: UTF8.self) }
  }

  private func value(at column: Int32) -> OpaquePointer? {
    let value = sqlite3_column_value(statement.handle, column)
    return sqlite3_value_type(value) == SQLITE_NULL ? nil : value
  }

  static func bytes(of value: OpaquePointer) -> UnsafeBufferPointer<UInt8> {
    let start = sqlite3_value_blob(value)?.assumingMemoryBound(to: UInt8.self)
    let count = start == nil ? 0 : Int(sqlite3_value_bytes(value))
    return UnsafeBufferPointer(start: start, count: count)
  }

  private func required<Value>(_ value: Value?, _ name: StaticString) throws -> Value {
    guard let value else {
      throw SQLiteError(misread: "the column \(name) is NULL", sql: statement.text)
    }
    return value
  }
}
