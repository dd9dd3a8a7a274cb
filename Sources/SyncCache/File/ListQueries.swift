import FoundationEssentials
import SyncCore
import SyncSQLite

/// A list, with what it takes to read its entries.
struct StoredList {
  let key: Int
  var summary: ListSummary
  /// For a filter: from then on, it may have gaps and expired entries until the worker next runs.
  let wholeUntil: Date?

  func isWhole(at now: Date) -> Bool { wholeUntil ?? .distantFuture > now }
}

extension Connection {
  /// A damaged file may claim any number.
  private static let mostEntriesReserved = 1000
  private static let selectingLists: SQL = """
    SELECT key, name, source, title, revision, entry_count, page_size, has_more, refreshed_at,
      stale_at, expires_at, due_at, last_error, whole_until
    FROM shown_lists
    """

  func lists(at now: Date) throws -> [ListSummary] {
    try rows("\(Self.selectingLists) ORDER BY rank") { try storedList($0, at: now).summary }
  }

  func storedList(_ name: String, at now: Date) throws -> StoredList? {
    try first("\(Self.selectingLists) WHERE name = \(name)") { try storedList($0, at: now) }
  }

  /// Nil unless the list is fresh or stale.
  func page(
    of name: String, number: Int?, limit: Int = .max, instance: String, at now: Date
  ) throws -> Page? {
    try snapshot {
      guard let list = try storedList(name, at: now), list.summary.isReadable else { return nil }
      let entries = try entries(of: list, page: number, limit: limit, at: now)
      return Page(
        list: list.summary, entries: entries, number: number, fileInstance: instance,
        validUntil: [list.wholeUntil, list.summary.expiresAt].compactMap { $0 }.min())
    }
  }

  /// Every list, with the keys of its entries unless it is `known` or has nothing to serve.
  func outlines(instance: String, known: [String: ListOutline.Version], at now: Date) throws
    -> [ListOutline]
  {
    try snapshot {
      let lists = try rows("\(Self.selectingLists) ORDER BY rank") { try storedList($0, at: now) }
      return try lists.map { list in
        var outline = ListOutline(list.summary, fileInstance: instance)
        if list.summary.isReadable, known[outline.name] != outline.version {
          outline.keys = try keys(on: list, at: now)
        }
        return outline
      }
    }
  }

  private func keys(on list: StoredList, at now: Date) throws -> [EntryKey] {
    let sql: SQL = """
      SELECT entry.source AS source, entry.id AS id \(Self.rows(of: list))
        AND entry.expires_at > \(now)
      """
    return try rows(sql) { try EntryKey(source: $0["source"], id: $0["id"]) }
  }

  private func storedList(_ row: Row, at now: Date) throws -> StoredList {
    var list = try StoredList(
      key: row["key"], summary: ListSummary(row, at: now), wholeUntil: row["whole_until"])
    if list.summary.isReadable, !list.isWhole(at: now) {
      list.summary.entryCount = try number(
        "SELECT count(*) \(Self.rows(of: list)) AND entry.expires_at > \(now)")
    }
    return list
  }

  private func entries(of list: StoredList, page number: Int?, limit: Int, at now: Date) throws
    -> [Entry]
  {
    let start = Page.firstPosition(number: number, size: list.summary.pageSize)
    let count = number == nil ? limit : min(limit, list.summary.pageSize)
    let range: SQL =
      list.isWhole(at: now)
      ? "position >= \(start) AND position < \(start) + \(count) ORDER BY position"
      : "entry.expires_at > \(now) ORDER BY position LIMIT \(count) OFFSET \(start - 1)"
    // Through the generic `rows`, a page takes a twentieth longer.
    var entries: [Entry] = []
    entries.reserveCapacity(min(count, max(list.summary.entryCount, 0), Self.mostEntriesReserved))
    try forEachRow("SELECT \(Entry.columns) \(Self.rows(of: list)) AND \(range)") { row in
      entries.append(try Entry(row))
      return true
    }
    return entries
  }

  private static func rows(of list: StoredList) -> SQL {
    "FROM listing JOIN entry ON entry.key = listing.entry WHERE listing.list = \(list.key)"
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
