import FoundationEssentials
internal import SyncSQLite

// Entries can go from under a filter without the config being at hand, and in small steps. That
// leaves gaps in its positions, until they are closed or the filter is built again.
extension FilterTable {
  /// Takes entries off all filters. None of them may be on a fetched list.
  func withdraw(_ entries: [Int]) throws {
    let sql: SQL = """
      SELECT list, count(*) AS count FROM listing JOIN list ON key = listing.list
      WHERE entry IN \(entries) AND entry_count > 0 GROUP BY list
      """
    let losses: [(filter: Int, count: Int)] = try db.rows(sql) { try ($0["list"], $0["count"]) }
    try db.run("DELETE FROM listing WHERE entry IN \(entries)")
    for loss in losses {
      try db.run(
        """
        UPDATE list SET entry_count = entry_count - \(loss.count), built_from = NULL, whole_until = 0
        WHERE key = \(loss.filter)
        """)
      try ListTable(db: db).raiseRevision(of: loss.filter)
    }
  }

  /// Has readers look at each entry's expiry, for when some may come sooner than was thought.
  package func expectExpiredEntries() throws {
    try db.run(
      """
      UPDATE list SET whole_until = 0
      WHERE due_at ISNULL AND entry_count > 0 AND whole_until IS NOT 0
      """)
  }

  /// The filters that have lost all of their entries since they were built, and have not expired.
  package func keys(emptiedAt now: Date) throws -> [Int] {
    try db.ints(
      """
      SELECT key FROM list
      WHERE due_at ISNULL AND entry_count = 0 AND built_from ISNULL AND expires_at > \(now)
      """)
  }

  package func hasGaps(_ filter: Int) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM list WHERE key = \(filter)
        AND entry_count != (SELECT coalesce(max(position), 0) FROM listing WHERE list = key)
      """)
  }

  /// The filters that may have gaps or expired entries.
  package func keys(notWholeAt now: Date) throws -> [Int] {
    try db.ints("SELECT key FROM list WHERE whole_until <= \(now) AND entry_count > 0")
  }

  /// Takes the entries that have expired off a filter, and numbers the rest anew.
  package func closeGaps(in filter: Int, at now: Date) throws {
    let sql: SQL = """
      SELECT entry, entry.expires_at AS expires_at FROM list
        CROSS JOIN listing ON listing.list = list.key CROSS JOIN entry ON entry.key = listing.entry
      WHERE list.key = \(filter) AND entry_count > 0 ORDER BY position
      """
    let rows: [(key: Int, expiry: Date)] = try db.rows(sql) { try ($0["entry"], $0["expires_at"]) }
    let lasting = rows.filter { $0.expiry > now }
    let before = try hasGaps(filter) ? [] : rows.map(\.key)
    try listings.setOrder(lasting.map(\.key), on: filter, replacing: before)
    let firstExpiry = lasting.map(\.expiry).min()
    try db.run("UPDATE list SET whole_until = \(firstExpiry) WHERE key = \(filter)")
    guard lasting.count < rows.count else { return }
    try db.run("UPDATE list SET built_from = NULL WHERE key = \(filter)")
    try ListTable(db: db).raiseRevision(of: filter)
  }

  private var listings: ListingTable { ListingTable(db: db) }
}
