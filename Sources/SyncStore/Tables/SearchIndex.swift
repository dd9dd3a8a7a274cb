internal import SyncSQLite

/// The words of the entries' titles, authors and texts.
///
/// FTS5 writes a segment whenever another statement comes between two of its own. So new entries
/// are only noted, and their words are added together at the end of the transaction.
package struct SearchIndex {
  /// SQLite 3.40 adds two levels to the index with each full merge, and takes it for damaged at
  /// 2,000. A level has two bytes in the structure record, whose key is 10.
  private static let longestStructure = 2000

  let db: Connection

  /// The size of the entries that have been taken out since the last full merge. Taking words out
  /// only adds to the index, until then.
  package var removedBytes: Int {
    get throws { try SettingTable(db: db).count(.bytesRemovedFromIndex) }
  }

  // MARK: Following the entries

  func add(_ key: Int) throws {
    try db.run("INSERT OR IGNORE INTO unindexed (key, is_backlog) VALUES (\(key), 0)")
  }

  /// The index forgets words only when it is told them, so this comes before the rows change.
  func remove(_ keys: [Int]) throws {
    try db.run(
      """
      INSERT INTO entry_search (entry_search, rowid, title, author, text)
      SELECT 'delete', * FROM entry_words WHERE key IN \(keys) AND key NOT IN (
        SELECT key FROM unindexed)
      """)
    try db.run("DELETE FROM unindexed WHERE key IN \(keys)")
    let bytes = try db.int("SELECT sum(size) FROM entry_state WHERE key IN \(keys)") ?? 0
    try SettingTable(db: db).add(bytes, to: .bytesRemovedFromIndex)
  }

  /// To be called at the end of each transaction.
  package func catchUp() throws {
    let added: SQL = "(SELECT key FROM unindexed WHERE NOT is_backlog)"
    if try db.exists("SELECT 1 FROM \(added)") { try index(added) }
  }

  // MARK: Merging

  /// Begins a merge of all segments into one, which leaves nothing of the words that were removed.
  func startFullMerge(pages: Int) throws {
    try db.run("INSERT INTO entry_search (entry_search, rank) VALUES ('merge', \(-pages))")
  }

  /// Goes on with any merge that has begun or is worth it. Returns false if there was none.
  func merge(pages: Int) throws -> Bool {
    let changesBefore = db.totalChanges
    try db.run("INSERT INTO entry_search (entry_search, rank) VALUES ('merge', \(pages))")
    // The command itself counts as one change.
    return db.totalChanges &- changesBefore > 1
  }

  // MARK: Starting anew

  var isBetterMadeAnew: Bool {
    get throws { try isWornOut || !db.exists("SELECT 1 FROM entry_state") }
  }

  /// Whether further full merges would soon damage it.
  var isWornOut: Bool {
    get throws {
      let length = try db.int("SELECT length(block) FROM entry_search_data WHERE id = 10") ?? 0
      return length > Self.longestStructure
    }
  }

  /// Empties the index, and puts all entries into its backlog.
  func restart() throws {
    try db.run("INSERT INTO entry_search (entry_search) VALUES ('delete-all')")
    try db.run("REPLACE INTO unindexed (key, is_backlog) SELECT key, 1 FROM entry_state")
  }

  func backlog() throws -> [SizedRow] {
    try db.rows("SELECT key, size FROM unindexed JOIN entry_state USING (key)", read: SizedRow.init)
  }

  func indexBacklog(_ keys: [Int]) throws {
    try index("(SELECT key FROM unindexed WHERE key IN \(keys))")
  }

  /// For a query that must miss no entry, also while the index is being made anew.
  func indexAll() throws {
    if try db.exists("SELECT 1 FROM unindexed") { try index("(SELECT key FROM unindexed)") }
  }

  private func index(_ keys: SQL) throws {
    try db.run(
      """
      INSERT INTO entry_search (rowid, title, author, text)
      SELECT * FROM entry_words WHERE key IN \(keys)
      """)
    try db.run("DELETE FROM unindexed WHERE key IN \(keys)")
  }
}
