import FoundationEssentials
import SyncCache
internal import SyncSQLite

// Entries can go from under a filter without the config being at hand, and in small steps. That
// leaves `Gaps`, until they are closed or the filter is built again.
extension FilterTable {
  /// Takes entries off all filters. None of them may be on a fetched list.
  func withdraw(_ entries: [Int]) throws {
    let sql: SQL = """
      SELECT list, count(*) AS count FROM listing JOIN list ON key = listing.list
      WHERE entry IN \(entries) AND entry_count > 0 GROUP BY list
      """
    let losses: [(filter: Int, count: Int)] = try db.rows(sql) { try ($0["list"], $0["count"]) }
    try db.run("UPDATE listing SET entry = -entry WHERE entry IN \(entries)")
    for loss in losses {
      try db.run(
        """
        UPDATE list SET entry_count = entry_count - \(loss.count), built_from = NULL,
          whole_until = min(coalesce(whole_until, \(Gaps.afterDeletion)), \(Gaps.afterDeletion))
        WHERE key = \(loss.filter)
        """)
      try ListTable(db: db).raiseRevision(of: loss.filter)
    }
  }

  /// Has readers look at each entry's expiry, for when some may come sooner than was thought.
  package func expectExpiredEntries() throws {
    try db.run(
      """
      UPDATE list SET whole_until = \(Gaps.anywhere)
      WHERE due_at ISNULL AND entry_count > 0 AND whole_until IS NOT \(Gaps.anywhere)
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

  /// The filters that may have gaps or expired entries.
  package func keys(notWholeAt now: Date) throws -> [Int] {
    try db.ints("SELECT key FROM list WHERE whole_until <= \(now) AND entry_count > 0")
  }

  /// Takes the entries that have expired off a filter, and numbers the rest anew.
  package func closeGaps(in filter: Int, at now: Date) throws {
    let sql: SQL = """
      SELECT whole_until FROM list
      WHERE key = \(filter) AND whole_until <= \(now) AND entry_count > 0
      """
    guard let wholeUntil: Date = try db.first(sql, read: { try $0["whole_until"] }) else { return }
    let suspects = try db.suspects(on: filter, wholeUntil: wholeUntil, at: now)
    var reordering = Reordering()
    var start = 0
    for gap in suspects where gap.expiry <= now && gap.position > start {
      reordering.keep(start..<gap.position - 1)
      start = gap.position
    }
    reordering.keep(start..<max(start, try listings.length(of: filter)))
    let expired = try listings.apply(reordering, to: filter).removed
    if wholeUntil == Gaps.anywhere {
      let firstExpiry = suspects.map(\.expiry).filter { $0 > now }.min()
      try db.run("UPDATE list SET whole_until = \(firstExpiry) WHERE key = \(filter)")
    }
    guard !expired.isEmpty else { return }
    try EvaluationTable(db: db).noteChange(of: expired)
    try db.run("UPDATE list SET built_from = NULL WHERE key = \(filter)")
    try ListTable(db: db).raiseRevision(of: filter)
  }

  private var listings: ListingTable { ListingTable(db: db) }
}
