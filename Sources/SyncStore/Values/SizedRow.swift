internal import SyncSQLite

/// A row, with about the bytes that it takes.
package struct SizedRow: Sendable {
  package let key: Int
  package let size: Int

  init(_ row: Row) throws {
    key = try row["key"]
    size = try row["size"]
  }
}
