import FoundationEssentials
import SyncCore
import SyncSQLite

/// A list, with what it takes to read its entries.
struct StoredList {
  let key: Int
  var summary: ListSummary
  /// For a filter: from then on, it may have `Gaps` until the worker next runs.
  let wholeUntil: Date?
  /// Their positions, in order.
  var gaps: [Int] = []
}

extension Connection {
  /// A damaged file may claim any number.
  private static let mostEntriesReserved = 1000
  private static let selectingLists: SQL = """
    SELECT key, name, source, title, revision, entry_count, page_size, has_more, refreshed_at,
      stale_at, expires_at, due_at, interval, last_error, whole_until, entered_count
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

  /// That of one list, or else of each.
  func outlines(of name: String?, instance: String, at now: Date) throws -> [ListOutline] {
    let scope: SQL = name.map { "WHERE name = \($0)" } ?? "ORDER BY rank"
    return try snapshot {
      try rows("\(Self.selectingLists) \(scope)") { row in
        let list = try storedList(row, at: now)
        let summary = list.summary
        return try ListOutline(
          name: summary.name, identity: Self.logName(of: list.key, in: instance),
          revision: summary.revision, isReadable: summary.isReadable,
          entryCount: summary.entryCount,
          enteredCount: row["entered_count"])
      }
    }
  }

  private func storedList(_ row: Row, at now: Date) throws -> StoredList {
    var list = try StoredList(
      key: row["key"], summary: ListSummary(row, at: now), wholeUntil: row["whole_until"])
    if list.summary.isReadable, let wholeUntil = list.wholeUntil, wholeUntil <= now {
      let suspects = try suspects(on: list.key, wholeUntil: wholeUntil, at: now)
      list.gaps = suspects.filter { $0.expiry <= now }.map(\.position)
      list.summary.entryCount = try max(length(ofList: list.key), list.gaps.count) - list.gaps.count
    }
    return list
  }

  private func entries(of list: StoredList, page number: Int?, limit: Int, at now: Date) throws
    -> [Entry]
  {
    var start = Page.firstPosition(number: number, size: list.summary.pageSize)
    for gap in list.gaps where gap <= start && start < .max { start += 1 }
    let count = number == nil ? limit : min(limit, list.summary.pageSize)
    let isLasting: SQL = list.gaps.isEmpty ? "1" : "entry.expires_at > \(now)"
    let sql: SQL = """
      SELECT \(Entry.columns) FROM run
        CROSS JOIN listing ON listing.list = run.list
          AND slot BETWEEN max(first_slot, \(start) + shift) AND last_position + shift
        CROSS JOIN entry ON entry.key = listing.entry
      WHERE run.list = \(list.key) AND last_position >= \(start) AND \(isLasting)
      ORDER BY last_position, slot LIMIT \(count)
      """
    // Through the generic `rows`, a page takes a twentieth longer.
    var entries: [Entry] = []
    entries.reserveCapacity(min(count, max(list.summary.entryCount, 0), Self.mostEntriesReserved))
    try forEachRow(sql) { row in
      entries.append(try Entry(row))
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
      refreshInterval: try (row["interval"] as Int?).map { .seconds($0) },
      lastError: try row["last_error"])
    updateFreshness(at: now)
  }
}
