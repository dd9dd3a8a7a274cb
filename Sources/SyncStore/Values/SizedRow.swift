internal import SyncSQLite

/// A row, with about the bytes that it takes.
package struct SizedRow: Sendable {
  package let key: Int
  package let size: Int

  package init(key: Int, size: Int) {
    self.key = key
    self.size = size
  }
}

extension SizedRow {
  init(_ row: Row) throws {
    self.init(key: try row["key"], size: try row["size"])
  }
}
