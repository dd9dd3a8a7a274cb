import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// Which entries are on which list, by their keys.
///
/// Positions count from 1, and follow from the entries' slots. Negative slots hold a list's
/// attachments: entries that belong to it without being on it, such as its channel.
package struct ListingTable {
  package struct Content: Sendable {
    package let entry: Entry
    package let fetchNumber: FetchNumber
  }

  let db: Connection

  /// Whether a fetched list holds the entry with this key.
  static func isFetched(_ entry: SQL) -> SQL {
    """
    EXISTS (
      SELECT 1 FROM listing AS holding JOIN list AS holder ON holder.key = holding.list
      WHERE holding.entry = \(entry) AND holder.due_at NOTNULL)
    """
  }

  /// The same, for a list that has not left the config.
  static func isOnConfiguredList(_ entry: SQL) -> SQL {
    """
    EXISTS (
      SELECT 1 FROM listing AS holding JOIN shown_lists AS holder ON holder.key = holding.list
      WHERE holding.entry = \(entry) AND holder.due_at NOTNULL)
    """
  }

  // MARK: Reading

  /// In their order.
  package func entries(on list: Int) throws -> [StoredEntry] {
    let sql: SQL = """
      SELECT \(StoredEntry.columns) FROM ordered_listing CROSS JOIN \(StoredEntry.tables)
      WHERE key = entry AND list = \(list) ORDER BY last_position, slot
      """
    return try db.rows(sql, read: StoredEntry.init)
  }

  /// In their order.
  package func keys(on list: Int) throws -> [Int] {
    try db.ints(
      "SELECT entry FROM ordered_listing WHERE list = \(list) ORDER BY last_position, slot")
  }

  package func attachments(of list: Int) throws -> [Int] {
    try db.ints("SELECT entry FROM listing WHERE list = \(list) AND slot < 0")
  }

  /// A list's entries and attachments, as far as they last beyond a time.
  package func contents(of list: Int, lastingBeyond time: Date) throws -> [Content] {
    let sql: SQL = """
      SELECT \(Entry.columns), fetch_number
      FROM listing JOIN entry ON entry.key = listing.entry JOIN entry_times AS times USING (key)
      WHERE list = \(list) AND times.expires_at > \(time)
      """
    return try db.rows(sql) { row in
      Content(
        entry: try Entry(row),
        fetchNumber: FetchNumber(stored: try row["fetch_number"]))
    }
  }

  /// The keys of the lists that show an entry.
  package func lists(showing entry: Int) throws -> [Int] {
    try db.ints("SELECT list FROM listing WHERE entry = \(entry) AND slot > 0")
  }

  /// The names of the lists that hold an entry, without the filters.
  package func fetchedLists(holding id: String, of source: String) throws -> [String] {
    try db.texts(
      """
      SELECT name FROM entry
        JOIN listing ON listing.entry = entry.key
        JOIN shown_lists AS list ON list.key = listing.list
      WHERE entry.source = \(source) AND id = \(id) AND due_at NOTNULL
      """)
  }

  // MARK: Writing

  package func setAttachments(_ keys: [Int], of list: Int) throws {
    let before = try attachments(of: list)
    try db.run("DELETE FROM listing WHERE list = \(list) AND slot < 0")
    try insert(keys, on: list, from: -1, by: -1)
    try EntryTable(db: db).noteWhichAreLoose(among: before + keys)
  }

  package func removeAttachments(expiredAt now: Date) throws {
    let sql: SQL = """
      SELECT list, slot FROM list CROSS JOIN listing ON listing.list = list.key AND slot < 0
      WHERE (SELECT expires_at FROM entry_times WHERE key = listing.entry) <= \(now)
      """
    let places: [(list: Int, slot: Int)] = try db.rows(sql) { try ($0["list"], $0["slot"]) }
    for (list, slot) in places {
      try ResponseTable(db: db).outdate(list)
      try db.run("DELETE FROM listing WHERE list = \(list) AND slot = \(slot)")
    }
  }

  func insert(_ entries: [Int], on list: Int, from slot: Int, by step: Int) throws {
    guard !entries.isEmpty else { return }
    try db.run(
      """
      INSERT INTO listing (list, slot, entry)
      SELECT \(list), \(slot) + \(step) * key, value FROM json_each(\(SQL.array(entries)))
      """)
  }
}
