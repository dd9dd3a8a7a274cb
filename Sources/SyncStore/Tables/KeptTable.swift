import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The entries that stay for their source's `keep`. None of them is on a fetched list.
package struct KeptTable {
  /// What holds for the entries that leave a list, as it is now.
  package struct Terms: Sendable {
    fileprivate let list: Int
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

  let db: Connection

  // MARK: Following the config

  /// Nil keeps nothing. Another duration also holds for what is kept already.
  package func setDuration(_ duration: Duration?, retention: Duration?, of source: String) throws {
    let seconds = duration?.wholeSeconds
    let retention = retention ?? Self.endlessRetention
    let stored: (duration: Int, retention: Int)? = try db.first(
      "SELECT duration, retention FROM keeping WHERE source = \(source)"
    ) { try ($0["duration"], $0["retention"]) }
    let hasOtherRetention = stored.map { $0.retention != retention.wholeSeconds } ?? false
    guard stored?.duration != seconds || hasOtherRetention else { return }
    try db.run("DELETE FROM keeping WHERE source = \(source)")
    if let seconds {
      try db.run(
        """
        INSERT INTO keeping (source, duration, retention)
        VALUES (\(source), \(seconds), \(retention))
        """)
    }
    try db.run(
      """
      UPDATE kept SET until = min(left_at + \(seconds ?? 0), retention_ends_at)
      WHERE source = \(source)
      """)
    try FilterTable(db: db).expectExpiredEntries()
    try SettingTable(db: db).scheduleExpiry()
  }

  /// After the clock has gone back: what has left in the future has left now.
  package func rewind(to now: Date) throws {
    try db.run(
      """
      UPDATE kept SET left_at = \(now), until = until - (left_at - \(now)),
        retention_ends_at = retention_ends_at - (left_at - \(now))
      WHERE left_at > \(now)
      """)
  }

  // MARK: Following the lists

  /// Nil if the list's source keeps nothing, or the list was cleared or left out.
  package func terms(of list: Int) throws -> Terms? {
    let sql: SQL = """
      SELECT source, duration, expires_at, retention_ends_at FROM keeping_lists WHERE key = \(list)
      """
    return try db.first(sql) { row in
      try Terms(
        list: list, source: row["source"], duration: .seconds(row["duration"] as Int),
        listExpiry: row["expires_at"], retentionEnd: row["retention_ends_at"])
    }
  }

  /// Keeps those of a list's former entries that no fetched list has any more.
  package func keep(_ entries: [Int], on terms: Terms, at now: Date) throws {
    let leftAt = min(now, terms.listExpiry)
    let until = min(leftAt + terms.duration, terms.retentionEnd)
    try db.run(
      """
      REPLACE INTO kept (entry, source, list, left_at, retention_ends_at, until)
      SELECT key, \(terms.source), \(terms.list), \(leftAt), \(terms.retentionEnd), \(until)
      FROM entry_state WHERE key IN \(entries) AND NOT \(ListingTable.isFetched("entry_state.key"))
      """)
    let settings = SettingTable(db: db)
    if let planned = try settings.time(.nextExpiry), until < planned {
      try settings.set(.nextExpiry, to: until)
    }
  }

  /// For entries that are on a list again, are deleted, or have been kept for long enough.
  package func release(_ entries: [Int]) throws {
    guard try !entries.isEmpty && db.exists("SELECT 1 FROM kept") else { return }
    try db.run("DELETE FROM kept WHERE entry IN \(entries)")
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
