import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The entries that stay for their source's `keep`. None of them is on a fetched list that is
/// in the config.
package struct KeptTable {
  /// What holds for the entries that leave a list, as it is now.
  package struct Terms: Sendable {
    fileprivate let source: String
    fileprivate let duration: Duration
    /// An entry that was still on the list when that expired has left it then.
    fileprivate let listExpiry: Date
    fileprivate let retentionEnd: Date
  }

  /// What a source keeps. It differs after any change that its lists' revisions do not show.
  package struct Stock: Sendable, Equatable {
    package let duration: Duration
    package let editCount: Int
    /// When the next entry has been kept for long enough.
    package let nextEnd: Date?

    package init(duration: Duration, editCount: Int, nextEnd: Date?) {
      self.duration = duration
      self.editCount = editCount
      self.nextEnd = nextEnd
    }
  }

  /// Stands for an origin that sets no limit.
  private static let endlessRetention = Duration.days(10_000_000)

  /// The time in which a shorter `keep` can be taken back.
  private static let grace = Duration.days(1)

  /// When a row of `kept` may be deleted. Readers stop seeing its entry at `until`.
  static let end: SQL = """
    min(retention_ends_at, max(until,
      coalesce((SELECT grace_until FROM keeping WHERE source = kept.source), 0)))
    """

  let db: Connection

  // MARK: Following the config

  /// Nil keeps nothing. Another duration also holds for what is kept already.
  package func setDuration(
    _ duration: Duration?, retention: Duration?, of source: String, at now: Date
  ) throws {
    let seconds = duration?.wholeSeconds ?? 0
    let retention = retention ?? Self.endlessRetention
    let storedSeconds = try self.seconds(of: source)
    let hasOtherRetention = try db.exists(
      "SELECT 1 FROM keeping WHERE source = \(source) AND retention != \(retention)")
    guard storedSeconds != seconds || hasOtherRetention else { return }
    try db.run(
      """
      INSERT INTO keeping (source, duration, retention) VALUES (\(source), \(seconds), \(retention))
      ON CONFLICT (source) DO UPDATE SET duration = excluded.duration, retention = excluded.retention
      """)
    try applyDuration(of: source, to: "source = \(source)", after: storedSeconds, at: now)
  }

  /// For entries that have been given to another source, whose `keep` holds for them from now on.
  func move(_ entries: SQL, from old: String, to new: String, at now: Date) throws {
    let oldSeconds = try seconds(of: old)
    try db.run("UPDATE kept SET source = \(new) WHERE entry IN \(entries)")
    try db.run(
      """
      INSERT OR IGNORE INTO keeping (source, duration, retention)
      VALUES (\(new), 0, \(Self.endlessRetention))
      """)
    try applyDuration(of: new, to: "entry IN \(entries)", after: oldSeconds, at: now)
  }

  /// Ends the grace of each shorter `keep` that would end by a time.
  package func endGraces(by time: Date) throws {
    try db.run("DELETE FROM keeping WHERE duration = 0 AND coalesce(grace_until, 0) <= \(time)")
    try db.run("UPDATE keeping SET grace_until = NULL WHERE grace_until <= \(time)")
  }

  /// Zero if it keeps nothing.
  private func seconds(of source: String) throws -> Int {
    try db.int("SELECT duration FROM keeping WHERE source = \(source)") ?? 0
  }

  private func applyDuration(
    of source: String, to rows: SQL, after formerSeconds: Int, at now: Date
  ) throws {
    let settings = SettingTable(db: db)
    let graceEnd = try settings.laterOfTrustedTime(and: now) + Self.grace
    try db.run(
      """
      UPDATE keeping SET edits = edits + 1,
        grace_until = CASE WHEN duration < \(formerSeconds) THEN \(graceEnd) ELSE grace_until END
      WHERE source = \(source)
      """)
    try db.run(
      """
      UPDATE kept SET until = min(left_at + \(try seconds(of: source)), retention_ends_at)
      WHERE \(rows)
      """)
    try FilterTable(db: db).expectExpiredEntries()
    try EvaluationTable(db: db).forgetAll()
    try settings.scheduleExpiry()
  }

  // MARK: Following the lists

  /// Nil if the list's source keeps nothing, or the list was cleared or left out.
  package func terms(of list: Int) throws -> Terms? {
    let sql: SQL = """
      SELECT source, duration, expires_at, retention_ends_at FROM keeping_lists WHERE key = \(list)
      """
    return try db.first(sql) { row in
      try Terms(
        source: row["source"], duration: .seconds(row["duration"] as Int),
        listExpiry: row["expires_at"], retentionEnd: row["retention_ends_at"])
    }
  }

  /// Keeps those of a list's former entries that no configured list has any more.
  package func keep(_ entries: [Int], on terms: Terms, at now: Date) throws {
    guard !entries.isEmpty else { return }
    let settings = SettingTable(db: db)
    let leftAt = min(try settings.laterOfTrustedTime(and: now), terms.listExpiry)
    let until = min(leftAt + terms.duration, terms.retentionEnd)
    try db.run(
      """
      INSERT INTO kept (entry, source, left_at, retention_ends_at, until)
      SELECT key, \(terms.source), \(leftAt), \(terms.retentionEnd), \(until) FROM entry_state
      WHERE key IN \(entries) AND NOT \(ListingTable.isOnConfiguredList("entry_state.key"))
      ON CONFLICT (entry) DO UPDATE SET
        left_at = excluded.left_at, retention_ends_at = excluded.retention_ends_at,
        until = excluded.until
      WHERE left_at < excluded.left_at
      """)
    if let planned = try settings.time(.nextExpiry), until < planned {
      try settings.set(.nextExpiry, to: until)
    }
  }

  /// For entries that are on a list again, are deleted, or have been kept for long enough.
  package func release(_ entries: [Int]) throws {
    guard try !entries.isEmpty && db.exists("SELECT 1 FROM kept") else { return }
    let released = try db.ints("SELECT entry FROM kept WHERE entry IN \(entries)")
    guard !released.isEmpty else { return }
    try db.run("DELETE FROM kept WHERE entry IN \(released)")
    try EntryTable(db: db).noteWhichAreLoose(among: released)
    try EvaluationTable(db: db).noteChange(of: released)
  }

  package func noteEdit(of entry: Int) throws {
    try db.run(
      """
      UPDATE keeping SET edits = edits + 1
      WHERE source = (SELECT source FROM kept WHERE entry = \(entry))
      """)
  }

  /// Nil if the source keeps nothing.
  package func stock(of source: String, at now: Date) throws -> Stock? {
    let sql: SQL = """
      SELECT duration, edits,
        (SELECT min(until) FROM kept WHERE source = \(source) AND until > \(now)) AS next_end
      FROM keeping WHERE source = \(source)
      """
    return try db.first(sql) { row in
      try Stock(
        duration: .seconds(row["duration"] as Int), editCount: row["edits"],
        nextEnd: row["next_end"])
    }
  }
}
