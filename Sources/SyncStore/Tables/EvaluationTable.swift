import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// What lets a filter look only at what has changed: where its last evaluation has left off, and a log
/// of entries.
///
/// Whatever changes an entry, or where it is offered, has to call `noteChange` or `forgetAll`.
package struct EvaluationTable {
  package struct Evaluation: Sendable {
    package let time: Date
    /// A checksum of which members it has chosen from.
    package let offers: Int
    /// The keys of the next entries beyond the filter's limit, in their order.
    package let reserve: [Int]
    /// No entry matches but those on the list and in reserve.
    package let hasAll: Bool

    package init(time: Date, offers: Int, reserve: [Int], hasAll: Bool) {
      self.time = time
      self.offers = offers
      self.reserve = reserve
      self.hasAll = hasAll
    }
  }

  private static let lastChange: SQL = "(SELECT coalesce(max(seq), 0) FROM entry_change)"

  let db: Connection

  // MARK: Evaluations

  /// Nil if the filter has to be evaluated as a whole.
  package func last(of filter: Int) throws -> Evaluation? {
    let sql: SQL = """
      SELECT evaluated_at, offers, has_all FROM evaluation WHERE list = \(filter)
      """
    let reserve: SQL = """
      SELECT value FROM evaluation CROSS JOIN json_each(reserve) WHERE list = \(filter) ORDER BY key
      """
    return try db.first(sql) { row in
      try Evaluation(
        time: row["evaluated_at"], offers: row["offers"], reserve: db.ints(reserve),
        hasAll: row["has_all"])
    }
  }

  /// It has taken in all changes so far.
  package func save(_ evaluation: Evaluation, of filter: Int) throws {
    try db.run(
      """
      REPLACE INTO evaluation (list, evaluated_at, last_change, offers, has_all, reserve) VALUES (
        \(filter), \(evaluation.time), \(Self.lastChange), \(evaluation.offers),
        \(evaluation.hasAll), \(SQL.array(evaluation.reserve)))
      """)
    try trimLog()
  }

  /// Makes the indexes for `keys(sharingLinksWith:)` and for `keys(crossing:)`, in a large cache.
  package func prepare(forLinks: Bool, forAges: Bool) throws {
    guard try EntryTable(db: db).isLarge else {
      return
    }
    if forLinks { try db.execute(script: Schema.indexForUnique) }
    if forAges { try db.execute(script: Schema.indexForAge) }
  }

  package func forget(_ filter: Int) throws {
    if try db.run("DELETE FROM evaluation WHERE list = \(filter)") > 0 { try trimLog() }
  }

  package func forgetAll() throws {
    if try db.run("DELETE FROM evaluation WHERE 1") > 0 { try trimLog() }
  }

  // MARK: Changes

  /// Has to come before an entry is deleted or gets another link.
  package func noteChange(of entries: [Int]) throws {
    guard !entries.isEmpty, try db.exists("SELECT 1 FROM evaluation") else { return }
    let mostChanges = try mostChanges
    guard entries.count <= mostChanges else { return try forgetAll() }
    try db.run(
      """
      INSERT INTO entry_change (entry, link) SELECT key, link FROM entry_state WHERE key IN \(entries)
      """)
    let behindCount = try db.run(
      "DELETE FROM evaluation WHERE last_change < \(Self.lastChange) - \(mostChanges)")
    if behindCount > 0 { try trimLog() }
  }

  /// The entries that have changed since a filter's last evaluation, and the links that they had.
  package func changes(after filter: Int) throws -> (keys: [Int], links: [Int]) {
    let rows: SQL = """
      FROM entry_change WHERE seq > (SELECT last_change FROM evaluation WHERE list = \(filter))
      """
    return try (db.ints("SELECT entry \(rows)").unique(), db.ints("SELECT link \(rows)"))
  }

  /// The entries that have been kept for long enough between two times.
  package func keys(keptBy sources: [String], from start: Date, to end: Date) throws -> [Int] {
    try db.ints(
      "SELECT entry FROM kept WHERE source IN \(sources) AND until > \(start) AND until <= \(end)")
  }

  /// The entries whose age in seconds has reached or passed a bound between two times.
  package func keys(crossing bound: Int, from start: Date, to end: Date) throws -> [Int] {
    try db.ints(
      """
      SELECT key FROM entry_state
      WHERE date BETWEEN \(start) - \(bound) - 1 AND \(end) - \(bound) + 1
      """)
  }

  /// The entries that have one of some links, or that of one of some entries.
  package func keys(sharingLinksWith entries: [Int], or links: [Int] = []) throws -> [Int] {
    let present = try db.ints("SELECT link FROM entry_state WHERE key IN \(entries)")
    return try db.ints("SELECT key FROM entry_state WHERE link IN \((present + links).unique())")
  }

  /// A filter that is further behind is evaluated as a whole. That keeps the log to a few thousandths of
  /// `max_size`, where it takes no room from what cannot be fetched again.
  private var mostChanges: Int {
    get throws { min(20_000, try SettingTable(db: db).maxSize / 10_000) }
  }

  /// The last row that all have taken in stays, so that its number is not used again.
  private func trimLog() throws {
    try db.run(
      """
      DELETE FROM entry_change
      WHERE seq < coalesce((SELECT min(last_change) FROM evaluation), \(Int.max))
      """)
  }
}
