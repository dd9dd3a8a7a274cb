import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// Each list's memory of the entries that it has had, in the order in which they came.
package struct ArrivalTable {
  /// An entry that has just come onto a list.
  package struct Newcomer: Sendable, Equatable {
    package let entry: Int
    package let identity: Int
    /// The fetched list that it comes from.
    package let origin: Int
    /// Set where a link counts only once.
    package let link: Int?
    /// Set for a post with a date.
    package var postChecksum: Int?
    /// When its source has found it among what was there all along.
    package var backlogAt: Date?

    package init(entry: Int, identity: Int, origin: Int, link: Int?) {
      self.entry = entry
      self.identity = identity
      self.origin = origin
      self.link = link
    }
  }

  /// What a list remembers of an entry.
  package struct Memory: Sendable, Equatable {
    package let seq: Int
    package let identity: Int
    package let origin: Int
    package let link: Int?
    /// Nil while the entry is on the list.
    package let forgetAt: Date?
    /// Set for a post with a date that is no longer stored.
    package var postChecksum: Int?

    package init(seq: Int, identity: Int, origin: Int, link: Int?, forgetAt: Date?) {
      self.seq = seq
      self.identity = identity
      self.origin = origin
      self.link = link
      self.forgetAt = forgetAt
    }
  }

  /// An entry that was on a list when its memory was last written.
  package struct Presence {
    package let seq: Int
    /// Nil if it has been deleted since.
    package let entry: Int?
    package let link: Int?
  }

  static let memorySpan = Duration.days(30)
  /// For an entry that has left a filter because its origin is down, cleared, left out or removed.
  private static let memorySpanInOutage = Duration.days(365)

  /// For a row of `entry_state`.
  private static let checksumOfDatedPost: SQL = """
    CASE WHEN post_checksum NOTNULL AND (
      SELECT published_at FROM entry_content WHERE entry_content.key = entry_state.key) NOTNULL
    THEN post_checksum END AS post_checksum
    """

  let db: Connection

  // MARK: Reading

  package func isEmpty(_ list: Int) throws -> Bool {
    try !db.exists("SELECT 1 FROM arrival WHERE list = \(list)")
  }

  /// With `keys`, only those that have or had one of them.
  package func present(on list: Int, among keys: [Int]? = nil) throws -> [Presence] {
    let scope: SQL = keys.map { "arrival.entry IN \($0) AND +list" } ?? "list"
    let sql: SQL = """
      SELECT seq, CASE WHEN NOT \(Self.hasNoEntry) THEN entry END AS entry, link FROM arrival
      WHERE \(scope) = \(list) AND forget_at ISNULL
      """
    return try db.rows(sql) { try Presence(seq: $0["seq"], entry: $0["entry"], link: $0["link"]) }
  }

  /// Some of a fetched list's entries, in their order.
  package func newcomers(_ entries: [Int], onFetched list: Int) throws -> [Newcomer] {
    let sql: SQL = """
      SELECT value, identity, backlog_at, \(list) AS origin, \(Self.checksumOfDatedPost)
      FROM json_each(\(SQL.array(entries))) AS given
        CROSS JOIN entry_state ON entry_state.key = value
      ORDER BY given.key
      """
    return try db.rows(sql, expectedCount: entries.count) { try Newcomer($0, links: [:]) }
  }

  /// Some of a filter's entries, in their order. `links` goes by their keys.
  package func newcomers(_ entries: [Int], links: [Int: Int]) throws -> [Newcomer] {
    let sql: SQL = """
      SELECT value, identity, backlog_at, \(ListingTable.origin) AS origin,
        \(Self.checksumOfDatedPost)
      FROM json_each(\(SQL.array(entries))) AS given
        CROSS JOIN entry_state ON entry_state.key = value
      ORDER BY given.key
      """
    return try db.rows(sql, expectedCount: entries.count) { try Newcomer($0, links: links) }
  }

  /// What a list remembers of these entries, of their links or of their words.
  package func memories(like newcomers: [Newcomer], on list: Int) throws -> [Memory] {
    guard try !isEmpty(list) else { return [] }
    let hasLeft: SQL = "+list = \(list) AND forget_at NOTNULL"
    let sql: SQL = """
      SELECT seq, identity, origin, link, forget_at,
        CASE WHEN \(Self.hasNoEntry) THEN post_checksum END AS checksum_of_deleted
      FROM arrival WHERE list = \(list) AND seq IN (
        SELECT seq FROM arrival WHERE \(hasLeft) AND identity IN \(newcomers.map(\.identity))
        UNION ALL SELECT seq FROM arrival
          WHERE \(hasLeft) AND post_checksum IN \(newcomers.compactMap(\.postChecksum))
        UNION ALL SELECT seq FROM arrival
          WHERE list = \(list) AND link IN \(newcomers.compactMap(\.link)))
      """
    return try db.rows(sql) { row in
      var memory = try Memory(
        seq: row["seq"], identity: row["identity"], origin: row["origin"], link: row["link"],
        forgetAt: row["forget_at"])
      memory.postChecksum = try row["checksum_of_deleted"]
      return memory
    }
  }

  // MARK: Writing

  package func noteDepartures(_ seqs: [Int], from list: Int, at now: Date) throws {
    guard !seqs.isEmpty else { return }
    let isOriginAway: SQL = """
      EXISTS (
        SELECT 1 FROM list
        WHERE key = origin
          AND (failures > 0 OR expires_at ISNULL OR expires_at <= \(now) OR removed_at NOTNULL))
      """
    let start = try SettingTable(db: db).laterOfTrustedTime(and: now)
    try db.run(
      """
      UPDATE arrival SET is_cut_off = \(isOriginAway), forget_at = CASE WHEN \(isOriginAway)
        THEN \(start + Self.memorySpanInOutage) ELSE \(start + Self.memorySpan) END
      WHERE list = \(list) AND seq IN \(seqs)
      """)
  }

  package func setLink(_ link: Int?, of seq: Int, on list: Int) throws {
    try db.run("UPDATE arrival SET link = \(link) WHERE list = \(list) AND seq = \(seq)")
  }

  /// An entry that is remembered is back. It may have been stored anew since.
  package func noteReturn(of newcomer: Newcomer, rememberedAs seq: Int, on list: Int) throws {
    try db.run(
      """
      UPDATE arrival SET
        entry = \(newcomer.entry), origin = \(newcomer.origin), link = \(newcomer.link),
        identity = \(newcomer.identity), post_checksum = \(newcomer.postChecksum),
        forget_at = NULL, is_cut_off = 0
      WHERE list = \(list) AND seq = \(seq)
      """)
  }

  /// Adds entries in their order. Those whose keys are `silent` are remembered without having arrived.
  package func add(_ newcomers: [Newcomer], silent: Set<Int>, on list: Int, at now: Date) throws {
    guard !newcomers.isEmpty else { return }
    let first = try SettingTable(db: db).takeSequenceNumbers(newcomers.count, at: now)
    for (seq, newcomer) in zip(first..., newcomers) {
      try db.run(
        """
        INSERT OR FAIL INTO arrival (list, seq, identity, entry, origin, link, post_checksum, arrived_at)
        VALUES (
          \(list), \(seq), \(newcomer.identity), \(newcomer.entry), \(newcomer.origin),
          \(newcomer.link), \(newcomer.postChecksum), \(silent.contains(newcomer.entry) ? nil : now))
        """)
    }
  }

  package func forget(_ seqs: [Int], on list: Int) throws {
    guard !seqs.isEmpty else { return }
    try db.run("DELETE FROM arrival WHERE list = \(list) AND seq IN \(seqs)")
  }

}

extension ArrivalTable.Newcomer {
  fileprivate init(_ row: Row, links: [Int: Int]) throws {
    let entry: Int = try row["value"]
    try self.init(
      entry: entry, identity: row["identity"], origin: row["origin"], link: links[entry])
    postChecksum = try row["post_checksum"]
    backlogAt = try row["backlog_at"]
  }
}
