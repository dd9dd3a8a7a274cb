import FoundationEssentials
import SyncCore
import SyncSQLite

// Compiled readers outlive the worker that they were built beside, so every table and column that
// this folder reads must go on answering in all later formats.

extension Connection {
  /// A damaged file may claim any number.
  private static let mostEntriesReserved = 1000
  private static let listColumns: SQL = """
    key, name, source, title, revision, entry_count, page_size, has_more, refreshed_at, stale_at,
    expires_at, due_at, last_error
    """

  func lists(at now: Date) throws -> [ListSummary] {
    try rows("SELECT \(Self.listColumns) FROM list ORDER BY rank") { try ListSummary($0, at: now) }
  }

  /// Nil unless the list is fresh or stale.
  func page(of name: String, number: Int?, instance: String, at now: Date) throws -> Page? {
    try snapshot {
      try first("SELECT \(Self.listColumns) FROM list WHERE name = \(name)") { row in
        let key: Int = try row["key"]
        let list = try ListSummary(row, at: now)
        guard list.isReadable else { return nil }
        let entries = try entries(of: list, key: key, page: number)
        return Page(list: list, entries: entries, number: number, fileInstance: instance)
      }
    }
  }

  private func entries(of list: ListSummary, key: Int, page number: Int?) throws -> [Entry] {
    let start = Page.firstPosition(number: number, size: list.pageSize)
    let count = number == nil ? Int.max : list.pageSize
    let sql: SQL = """
      SELECT \(Entry.columns) FROM listing JOIN entry ON entry.key = listing.entry
      WHERE listing.list = \(key) AND position >= \(start) AND position < \(start) + \(count)
      ORDER BY position
      """
    var entries: [Entry] = []
    entries.reserveCapacity(min(count, max(list.entryCount, 0), Self.mostEntriesReserved))
    try forEachRow(sql) { row in
      entries.append(try Entry(row, source: list.source))
      return true
    }
    return entries
  }
}

extension ListSummary {
  fileprivate init(_ row: Row, at now: Date) throws {
    self.init(
      name: try row["name"],
      source: try row["source"],
      title: try row["title"],
      revision: try row["revision"],
      entryCount: try row["entry_count"],
      pageSize: max(1, try row["page_size"]),
      hasMore: try row["has_more"],
      refreshedAt: try row["refreshed_at"],
      staleAt: try row["stale_at"],
      expiresAt: try row["expires_at"],
      nextRefreshAt: try row["due_at"],
      lastError: try row["last_error"])
    updateFreshness(at: now)
  }
}
