internal import SyncSQLite

/// Lets nothing of some sources last longer than `maxAge` from its confirmation, for when `max_age`
/// is lowered.
package struct LifetimeCap: Sendable {
  /// In the order in which they are to be capped: a list must not outlive its entries.
  package enum Kind: CaseIterable, Sendable {
    case lists, entries, responses
  }

  private let sources: [String]
  private let maxAge: Duration

  /// One for each of the values of `max_age` that some sources have.
  package static func all(for maxAges: [String: Duration]) -> [LifetimeCap] {
    Dictionary(grouping: maxAges, by: \.value).map { maxAge, sources in
      LifetimeCap(sources: sources.map(\.key), maxAge: maxAge)
    }
  }

  package init(sources: [String], maxAge: Duration) {
    self.sources = sources
    self.maxAge = maxAge
  }

  /// In one go.
  package func apply(to tables: Tables) throws {
    for kind in Kind.allCases { try apply(to: keys(of: kind, in: tables), of: kind, in: tables) }
  }

  package func keys(of kind: Kind, in tables: Tables) throws -> [Int] {
    let table: SQL =
      switch kind {
      case .lists: "list"
      case .entries: "entry_content"
      case .responses: "response"
      }
    return try tables.db.ints("SELECT key FROM \(table) WHERE source IN \(sources) ORDER BY key")
  }

  package func apply(to keys: [Int], of kind: Kind, in tables: Tables) throws {
    let statements =
      switch kind {
      case .lists: capping(lists: keys)
      case .entries: capping(entries: keys)
      case .responses: capping(responses: keys)
      }
    for statement in statements { try tables.db.run(statement) }
    try tables.filters.expectExpiredEntries()
    try tables.settings.scheduleExpiry()
  }

  private var cappedTimes: SQL { "expires_at = min(expires_at, refreshed_at + \(maxAge))" }

  private func capping(lists keys: [Int]) -> [SQL] {
    [
      "UPDATE list SET \(cappedTimes) WHERE key IN \(keys)",
      """
      UPDATE list SET expires_at = min(expires_at, (
        SELECT min(min(times.expires_at, times.refreshed_at + \(maxAge)))
        FROM listing JOIN entry_times AS times ON times.key = entry
        WHERE listing.list = list.key AND slot > 0))
      WHERE key IN \(keys) AND entry_count > 0
      """,
    ]
  }

  private func capping(entries keys: [Int]) -> [SQL] {
    [
      "UPDATE entry_state SET \(cappedTimes) WHERE key IN \(keys)",
      "UPDATE thread SET \(cappedTimes) WHERE entry IN \(keys)",
    ]
  }

  private func capping(responses keys: [Int]) -> [SQL] {
    [
      """
      UPDATE response SET
        expires_at = CASE WHEN \(ArticleTable.isPicture) THEN expires_at
          ELSE min(expires_at, validated_at + \(maxAge)) END,
        fresh_until = 0
      WHERE key IN \(keys)
      """
    ]
  }
}
