import FoundationEssentials
import SyncCore
internal import SyncSQLite

// When lists were tried, and when they are due. A filter has no due time.
extension ListTable {
  package struct DueTime: Sendable {
    package let list: String
    package let date: Date

    package init(list: String, date: Date) {
      self.list = list
      self.date = date
    }
  }

  /// The times of a refresh that has succeeded.
  package struct Refresh: Sendable {
    package let lifetime: Lifetime
    package let fullyRefreshedAt: Date
    package let startedAt: Date
    package let nextAt: Date
    /// The time between the list's refreshes, on average.
    package let interval: Duration
    package let rhythm: Rhythm?

    package init(
      lifetime: Lifetime, fullyRefreshedAt: Date, startedAt: Date, nextAt: Date, interval: Duration,
      rhythm: Rhythm?
    ) {
      self.lifetime = lifetime
      self.fullyRefreshedAt = fullyRefreshedAt
      self.startedAt = startedAt
      self.nextAt = nextAt
      self.interval = interval
      self.rhythm = rhythm
    }
  }

  /// In the order of the config, without the lists that are left out or are being cleared.
  package func dueTimes() throws -> [DueTime] {
    let sql: SQL = """
      SELECT name, due_at FROM list
      WHERE due_at NOTNULL AND wanted_size ISNULL AND removed_at ISNULL
        AND source NOT IN (SELECT name FROM source WHERE is_being_cleared)
      ORDER BY rank
      """
    return try db.rows(sql) { try DueTime(list: $0["name"], date: $0["due_at"]) }
  }

  /// `error` says what is missing from the list all the same.
  package func record(_ refresh: Refresh, of key: Int, error: String?) throws {
    try db.run(
      """
      UPDATE list SET
        refreshed_at = \(refresh.lifetime.refreshedAt),
        stale_at = \(refresh.lifetime.staleAt),
        expires_at = \(refresh.lifetime.expiresAt),
        fully_refreshed_at = \(refresh.fullyRefreshedAt),
        attempted_at = \(refresh.startedAt),
        due_at = \(refresh.nextAt),
        interval = \(refresh.interval),
        \(Rhythm.assignments(of: refresh.rhythm)),
        failures = 0,
        may_have_backlog = 0,
        reported_at = CASE WHEN \(error) NOTNULL THEN reported_at END,
        last_error = \(error)
      WHERE key = \(key)
      """)
  }

  /// This changes nothing else about the list.
  package func recordFailure(
    of key: Int, at time: Date, next: Date, failures: Int, error: String
  ) throws {
    try db.run(
      """
      UPDATE list SET
        attempted_at = \(time),
        due_at = \(next),
        failures = \(failures),
        last_error = \(error)
      WHERE key = \(key)
      """)
  }

  /// Returns false, and notes nothing, if this cause of its failing has been reported after `start`.
  package func noteReport(of cause: Int, on name: String, unlessAfter start: Date, at now: Date)
    throws
    -> Bool
  {
    let wasReported = try db.exists(
      """
      SELECT 1 FROM list WHERE name = \(name) AND reported_cause = \(cause)
        AND reported_at > \(start) AND reported_at <= \(now)
      """)
    if wasReported { return false }
    try db.run(
      "UPDATE list SET reported_at = \(now), reported_cause = \(cause) WHERE name = \(name)")
    return true
  }

  /// Makes a source's lists due one interval after their last attempt.
  package func reschedule(source: String, every interval: Duration) throws {
    try db.run(
      """
      UPDATE list SET due_at = attempted_at + \(interval), interval = \(interval)
      WHERE source = \(source) AND due_at > 0 AND attempted_at NOTNULL
      """)
  }

  /// Makes a source's lists due no later than one interval after their last success.
  package func bringForward(source: String, every interval: Duration) throws {
    try db.run(
      """
      UPDATE list SET due_at = min(due_at, coalesce(refreshed_at + \(interval), 0))
      WHERE source = \(source)
      """)
  }

  package func makeDue(_ name: String, by time: Date) throws {
    try db.run("UPDATE list SET due_at = \(time) WHERE name = \(name) AND due_at > \(time)")
  }

  package func hasAttempt(after time: Date) throws -> Bool {
    try db.exists("SELECT 1 FROM list WHERE attempted_at > \(time)")
  }

  /// After the clock has gone back: what was tried in the future is stale and due now, and its origin
  /// is asked whatever freshness it has declared.
  package func rewind(to now: Date) throws {
    try db.run(
      """
      UPDATE list SET
        due_at = min(due_at, 0),
        stale_at = min(stale_at, \(now)),
        attempted_at = \(now),
        paged_at = min(paged_at, \(now))
      WHERE attempted_at > \(now)
      """)
    try db.run("UPDATE response SET fresh_until = 0 WHERE fresh_until > \(now)")
  }
}
