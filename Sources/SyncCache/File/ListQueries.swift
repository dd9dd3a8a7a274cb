import FoundationEssentials
import SyncCore
import SyncSQLite

// Compiled readers outlive the worker that they were built beside, so every table and column that this folder reads
// must stay in all later formats.

extension Connection {
  private static let listColumns = """
    SELECT key, name, source, title, revision, entry_count, page_size, has_more, refreshed_at, stale_at, expires_at,
      due_at, last_error FROM list
    """
  private static let oneList = listColumns + " WHERE name = ?"
  private static let entriesOfList = """
    SELECT \(Entry.columns) FROM listing JOIN entry ON entry.key = listing.entry
    WHERE listing.list = ? AND position BETWEEN ? AND ? ORDER BY position
    """

  /// Whether the database holds nothing of anyone's. Litestream may have been there before the worker.
  package var isBlank: Bool {
    get throws {
      try int("PRAGMA application_id") == 0
        && int("SELECT count(*) FROM sqlite_master WHERE tbl_name NOT GLOB '_litestream_*'") == 0
    }
  }

  package func setting<Value>(_ key: String, read: (Row) -> Value?) throws -> Value? {
    try first("SELECT value FROM setting WHERE key = ?", key, read: read)
  }

  package func listNames() throws -> [String] {
    try rows("SELECT name FROM list") { $0.text(0) ?? "" }
  }
  package func sourceNames() throws -> [String] {
    try rows("SELECT name FROM source") { $0.text(0) ?? "" }
  }

  package func lists(at now: Date) throws -> [ListSummary] {
    try rows(Self.listColumns + " ORDER BY rank") { ListSummary($0, at: now) }
  }

  /// Nil unless the list is fresh or stale.
  func page(of name: String, number: Int?, instance: String, at now: Date) throws -> Page? {
    try snapshot {
      guard
        let (key, list) = try first(
          Self.oneList, name, read: { ($0.int(0), ListSummary($0, at: now)) }),
        list.isReadable
      else { return nil }
      let start = Page.firstPosition(number: number, size: list.pageSize)
      let end = number == nil ? Int.max : start + min(list.pageSize, 1 << 30) - 1
      var entries: [Entry] = []
      entries.reserveCapacity(
        max(0, min(list.entryCount, number == nil ? .max : list.pageSize, 1000)))
      try forEachRow(Self.entriesOfList, key, start, end) {
        entries.append(Entry($0, source: list.source))
      }
      return Page(list: list, entries: entries, number: number, fileInstance: instance)
    }
  }
}

extension ListSummary {
  fileprivate init(_ row: Row, at now: Date) {
    self.init(
      name: row.text(1) ?? "", source: row.text(2) ?? "", title: row.text(3),
      revision: row.int(4) ?? 0,
      entryCount: row.int(5) ?? 0, pageSize: max(1, row.int(6) ?? 1), hasMore: row.bool(7),
      refreshedAt: row.date(8),
      staleAt: row.date(9), expiresAt: row.date(10), nextRefreshAt: row.date(11),
      lastError: row.text(12))
    judge(at: now)
  }
}
