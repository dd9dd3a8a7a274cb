import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// Which entries are on which list, by their keys.
///
/// Positions count from 1. Negative ones hold a list's attachments: entries that belong to it
/// without being on it, such as its channel.
package struct ListingTable {
  /// An entry with the time by which merged lists are sorted: when it was published, but no later
  /// than it was first seen, or a mistyped year would keep it on top.
  package struct DatedEntry: Sendable {
    package let key: Int
    package let date: Date
  }

  package struct Content: Sendable {
    package let entry: Entry
    package let fetchNumber: FetchNumber
  }

  let db: Connection

  // MARK: Reading

  /// In their order.
  package func entries(on list: Int) throws -> [StoredEntry] {
    let sql: SQL = """
      SELECT \(StoredEntry.columns) FROM listing CROSS JOIN \(StoredEntry.tables)
      WHERE key = listing.entry AND list = \(list) AND position > 0 ORDER BY position
      """
    return try db.rows(sql, read: StoredEntry.init)
  }

  /// In their order.
  package func keys(on list: Int) throws -> [Int] {
    try db.ints("SELECT entry FROM listing WHERE list = \(list) AND position > 0 ORDER BY position")
  }

  package func attachments(of list: Int) throws -> [Int] {
    try db.ints("SELECT entry FROM listing WHERE list = \(list) AND position < 0")
  }

  /// In their order.
  package func datedEntries(on list: Int) throws -> [DatedEntry] {
    let sql: SQL = """
      SELECT key, date FROM listing JOIN entry_state ON key = listing.entry
      WHERE list = \(list) AND position > 0 ORDER BY position
      """
    return try db.rows(sql) { try DatedEntry(key: $0["key"], date: $0["date"]) }
  }

  /// A list's entries and attachments, as far as they last beyond a time.
  package func contents(
    of list: Int, source: String, lastingBeyond time: Date
  ) throws -> [Content] {
    let sql: SQL = """
      SELECT \(Entry.columns), fetch_number
      FROM listing JOIN entry ON entry.key = listing.entry JOIN entry_times AS times USING (key)
      WHERE list = \(list) AND times.expires_at > \(time)
      """
    return try db.rows(sql) { row in
      Content(
        entry: try Entry(row, source: source),
        fetchNumber: FetchNumber(stored: try row["fetch_number"]))
    }
  }

  /// Each once, top entries first and attachments last.
  package func imageURLs(on name: String) throws -> [String] {
    let sql: SQL = """
      SELECT image_url FROM list
        JOIN listing ON listing.list = list.key
        JOIN entry ON entry.key = listing.entry
      WHERE name = \(name) AND image_url NOTNULL ORDER BY position < 0, position
      """
    return try db.texts(sql).unique()
  }

  package func hasEntry(withImage url: String) throws -> Bool {
    try db.exists(
      "SELECT 1 FROM entry JOIN listing ON listing.entry = entry.key WHERE image_url = \(url)")
  }

  /// The keys of the lists that show an entry.
  package func lists(showing entry: Int) throws -> [Int] {
    try db.ints("SELECT list FROM listing WHERE entry = \(entry) AND position > 0")
  }

  /// The names of the lists that hold an entry, without those that are merged from others.
  package func fetchedLists(holding id: String, of source: String) throws -> [String] {
    try db.texts(
      """
      SELECT name FROM entry
        JOIN listing ON listing.entry = entry.key
        JOIN list ON list.key = listing.list
      WHERE entry.source = \(source) AND id = \(id) AND due_at NOTNULL
      """)
  }

  /// The merged lists that show entries which no open list but this one has fetched, each with the
  /// keys of those.
  package func mergedLists(relyingOn list: Int) throws -> [Int: Set<Int>] {
    let sql: SQL = """
      SELECT merged.key AS list, own.entry AS entry FROM listing AS own
        CROSS JOIN listing AS shown ON shown.entry = own.entry
        CROSS JOIN list AS merged ON merged.key = shown.list
      WHERE own.list = \(list) AND merged.due_at ISNULL AND merged.entry_count > 0
        AND NOT EXISTS (
          SELECT 1 FROM listing JOIN list ON list.key = listing.list
          WHERE entry = own.entry AND list.key != own.list AND due_at NOTNULL AND entry_count > 0)
      """
    var entries: [Int: Set<Int>] = [:]
    try db.forEachRow(sql) { row in
      entries[try row["list"], default: []].insert(try row["entry"])
      return true
    }
    return entries
  }

  // MARK: Writing

  /// Rewrites the positions from the first that differs.
  package func setOrder(_ keys: [Int], on list: Int, replacing before: [Int]) throws {
    let unchangedCount = zip(keys, before).prefix { $0 == $1 }.count
    try db.run("DELETE FROM listing WHERE list = \(list) AND position > \(unchangedCount)")
    for index in unchangedCount..<keys.count {
      try insert(keys[index], on: list, at: index + 1)
    }
    try db.run("UPDATE list SET entry_count = \(keys.count) WHERE key = \(list)")
  }

  package func setAttachments(_ keys: [Int], of list: Int) throws {
    try db.run("DELETE FROM listing WHERE list = \(list) AND position < 0")
    for (index, key) in keys.enumerated() {
      try insert(key, on: list, at: -(index + 1))
    }
  }

  package func removeAttachments(expiredAt now: Date) throws {
    let hasExpired: SQL = """
      position < 0 AND (SELECT expires_at FROM entry_times WHERE key = listing.entry) <= \(now)
      """
    try db.run("DELETE FROM receipt WHERE list IN (SELECT list FROM listing WHERE \(hasExpired))")
    try db.run("DELETE FROM listing WHERE \(hasExpired)")
  }

  private func insert(_ entry: Int, on list: Int, at position: Int) throws {
    try db.run(
      "INSERT INTO listing (list, position, entry) VALUES (\(list), \(position), \(entry))")
  }
}
