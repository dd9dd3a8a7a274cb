import FoundationEssentials
import SyncCore
internal import SyncSQLite

// The lists that have left the config. The views hide them and their entries, which end by their
// own times. Until then, such a list can come back, also under another name.
extension ListTable {
  /// A list that has some of the posts that were looked for.
  package struct Overlap {
    package let list: Label
    package let sharedCount: Int
    /// When it was last loaded.
    package let length: Int
    /// Its feed called itself what the other does.
    package let hasSameTitle: Bool
  }

  package func remove(_ list: Label, at now: Date) throws {
    // A filter is made anew when it comes back, and a list that is left out has nothing to lose.
    let isLeftOut = try db.exists(
      "SELECT 1 FROM list WHERE key = \(list.key) AND wanted_size NOTNULL")
    if list.isFilter || isLeftOut { try reset(list.key) }
    let time = try SettingTable(db: db).laterOfTrustedTime(and: now)
    try db.run("UPDATE list SET removed_at = \(time) WHERE key = \(list.key)")
    try noteChangeOfWhatIsShown(by: list.key)
  }

  package func restore(_ key: Int) throws {
    try db.run("UPDATE list SET removed_at = NULL WHERE key = \(key)")
    try KeptTable(db: db).release(ListingTable(db: db).keys(on: key))
    try noteChangeOfWhatIsShown(by: key)
  }

  package func hasRemoved() throws -> Bool {
    try db.exists("SELECT 1 FROM removed_lists")
  }

  /// Of the fetched ones that were ever loaded.
  package func namesOfRemoved() throws -> Set<String> {
    try Set(
      db.texts(
        "SELECT name FROM list WHERE removed_at NOTNULL AND due_at NOTNULL AND revision > 0"))
  }

  /// Whether a list that could take over by its posts is still to be asked for the first time.
  package func hasUntried() throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM list
      WHERE revision = 0 AND attempted_at ISNULL AND id_prefix NOTNULL AND removed_at ISNULL
        AND wanted_size ISNULL
      """)
  }

  package func removed(withPosts checksums: [Int], feedTitle: String?) throws -> [Overlap] {
    let sql: SQL = """
      SELECT home, count(DISTINCT post_checksum) AS shared,
        (SELECT count(*) FROM arrival WHERE list = home AND forget_at ISNULL) AS length,
        total(json_extract(details, '$.feed_title') = \(feedTitle)) > 0 AS has_same_title
      FROM entry_state INDEXED BY entry_by_post_checksum CROSS JOIN entry_content USING (key)
      WHERE post_checksum IN \(checksums) AND post_checksum NOTNULL
        AND (SELECT removed_at FROM list WHERE list.key = home) NOTNULL
      GROUP BY home
      """
    let counts: [(key: Int, shared: Int, length: Int, hasSameTitle: Bool)] = try db.rows(sql) {
      try ($0["home"], $0["shared"], $0["length"], $0["has_same_title"])
    }
    return try counts.flatMap { count in
      try labels(where: "key = \(count.key)").map {
        Overlap(
          list: $0, sharedCount: count.shared, length: count.length,
          hasSameTitle: count.hasSameTitle)
      }
    }
  }

  /// The keys of the filters that had the same rule as this one.
  package func removed(likeFilter key: Int, thatHadHalfOf entries: [Int]) throws -> [Int] {
    try db.ints(
      """
      SELECT list FROM arrival
      WHERE list IN (
          SELECT key FROM list WHERE removed_at NOTNULL AND due_at ISNULL
            AND requests = (SELECT requests FROM list WHERE key = \(key)))
        AND identity IN (SELECT identity FROM entry_state WHERE key IN \(entries))
      GROUP BY list HAVING count(*) * 2 >= \(entries.count)
      """)
  }

  package func keysOfRemovedWithEntries() throws -> [Int] {
    try db.ints("SELECT key FROM list WHERE removed_at NOTNULL AND entry_count > 0")
  }

  /// Those that have no entries left, and remember none that a reader may have seen lately. A
  /// source's `latest` lasts as long as its other lists, whose entries it remembers.
  package func ended(at now: Date) throws -> [Label] {
    try labels(
      where: """
        removed_at NOTNULL AND NOT EXISTS (SELECT 1 FROM listing WHERE list = list.key)
          AND (removed_at <= \(now - ArrivalTable.memorySpan)
            OR NOT EXISTS (SELECT 1 FROM arrival WHERE list = list.key))
          AND (due_at NOTNULL OR NOT EXISTS (
            SELECT 1 FROM list AS other
            WHERE other.source = list.source AND other.due_at NOTNULL))
          AND key NOT IN (
            SELECT home FROM entry_state
            WHERE home IN removed_lists AND NOT \(ListingTable.isFetched("entry_state.key")))
        """)
  }

  /// For lists that have ended and have been cleared. One that has come back stays.
  package func delete(_ keys: [Int]) throws {
    let doomed = try db.ints("SELECT key FROM removed_lists WHERE key IN \(keys)")
    try db.run("UPDATE entry_state SET home = NULL WHERE home IN \(doomed)")
    try db.run("DELETE FROM list WHERE key IN \(doomed)")
    try EvaluationTable(db: db).forgetAll()
  }

  /// So that the filters over what its source keeps are built again.
  private func noteChangeOfWhatIsShown(by key: Int) throws {
    try db.run(
      """
      UPDATE keeping SET edits = edits + 1
      WHERE source = (SELECT source FROM list WHERE key = \(key))
      """)
    try EvaluationTable(db: db).forgetAll()
    try SettingTable(db: db).scheduleExpiry()
  }
}
