import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// What it takes to compare a stored entry with a fetched one.
package struct StoredEntry: Sendable {
  package let key: Int
  package let id: String
  package let checksum: Int
  package let expiresAt: Date
  /// The latest fetch that has brought or confirmed it.
  package let fetchNumber: FetchNumber
  /// The key of the list whose times it borrows.
  package private(set) var lender: Int?

  package init(key: Int, id: String, checksum: Int, expiresAt: Date, fetchNumber: FetchNumber) {
    self.key = key
    self.id = id
    self.checksum = checksum
    self.expiresAt = expiresAt
    self.fetchNumber = fetchNumber
  }
}

extension StoredEntry {
  static let columns: SQL =
    "key, id, checksum, times.expires_at AS expires_at, fetch_number, lender"
  static let tables: SQL = "entry_content JOIN entry_times AS times USING (key)"

  init(_ row: Row) throws {
    key = try row["key"]
    id = try row["id"]
    checksum = try row["checksum"]
    expiresAt = try row["expires_at"]
    fetchNumber = FetchNumber(stored: try row["fetch_number"])
    lender = try row["lender"]
  }
}
