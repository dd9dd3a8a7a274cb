import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The lists that are made of others: a user's filters, and each `latest`.
package struct FilterTable {
  /// The state of a filter or of one of its members, as far as it matters to a rebuild.
  package struct Standing: Sendable, Equatable {
    package var key: Int
    package var revision = 0
    /// Its last position, also if it has expired and its rows are not swept yet.
    package var length = 0
    /// Nil if it was never loaded, or is left out.
    package var lifetime: Lifetime?
    /// For a filter: from then on, some of its entries may have expired.
    package var wholeUntil: Date?
    /// Until when its source keeps its entries, if it is not refreshed again.
    package var keptUntil: Date?
    package var attemptedAt: Date?
    package var lastError: String?
    package var isLeftOut = false
    /// Whether its last refresh or evaluation has failed. A filter's `lastError` may be a member's.
    package var hasFailed = false
    /// For a filter: a digest of what its members offered when it was last evaluated.
    package var builtFrom: String?

    package init(key: Int) {
      self.key = key
    }
  }

  let db: Connection

  /// The lists of some sources, by name.
  package func standings(of sources: [String]) throws -> [String: Standing] {
    let sql: SQL = """
      SELECT name, key, revision,
        CASE WHEN entry_count > 0 AND due_at NOTNULL THEN entry_count
          ELSE (SELECT coalesce(max(last_position), 0) FROM run WHERE list = key) END AS length,
        wanted_size NOTNULL AS is_left_out, refreshed_at, stale_at, expires_at, whole_until,
        (SELECT kept_until FROM keeping_lists WHERE key = list.key) AS kept_until,
        attempted_at, last_error, failures, built_from
      FROM list WHERE source IN \(sources)
      """
    let lists = try db.rows(sql) { row in try (row["name"] as String, Standing(row)) }
    return Dictionary(lists) { first, _ in first }
  }

  /// Stores a filter's state. Its entries are for the `ListingTable`.
  package func save(_ filter: Standing) throws {
    try db.run(
      """
      UPDATE list SET
        refreshed_at = \(filter.lifetime?.refreshedAt),
        stale_at = \(filter.lifetime?.staleAt),
        expires_at = \(filter.lifetime?.expiresAt),
        whole_until = \(filter.wholeUntil),
        attempted_at = \(filter.attemptedAt),
        last_error = \(filter.lastError),
        failures = \(filter.hasFailed),
        reported_at = NULL,
        built_from = \(filter.builtFrom)
      WHERE key = \(filter.key)
      """)
  }

  /// Notes what a filter was to be built from, and leaves it the times of its last good entries.
  package func recordFailure(of filter: Standing, error: String) throws {
    try EvaluationTable(db: db).forget(filter.key)
    try db.run(
      """
      UPDATE list SET
        attempted_at = \(filter.attemptedAt),
        built_from = \(filter.builtFrom),
        last_error = \(error),
        failures = 1
      WHERE key = \(filter.key)
      """)
  }
}

extension FilterTable.Standing {
  fileprivate init(_ row: Row) throws {
    key = try row["key"]
    revision = try row["revision"]
    length = max(0, try row["length"])
    isLeftOut = try row["is_left_out"]
    if !isLeftOut, let refreshedAt: Date = try row["refreshed_at"] {
      lifetime = try Lifetime(
        refreshedAt: refreshedAt, staleAt: row["stale_at"], expiresAt: row["expires_at"])
    }
    wholeUntil = try row["whole_until"]
    keptUntil = try row["kept_until"]
    attemptedAt = try row["attempted_at"]
    lastError = try row["last_error"]
    hasFailed = try row["failures"]
    builtFrom = try row["built_from"]
  }
}
