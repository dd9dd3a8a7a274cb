import SyncCache
internal import SyncSQLite

/// The words of the entries, the articles and the comments. Each is a `SearchDocument`.
///
/// FTS5 writes a segment whenever another statement comes between two of its own. So new documents
/// are only noted, and their words are added together at the end of the transaction.
package struct SearchIndex {
  /// SQLite 3.40 adds two levels to the index with each full merge, and takes it for damaged at
  /// 2,000. A level has two bytes in the structure record, whose key is 10.
  private static let longestStructure = 2000

  let db: Connection

  /// The size of the documents that have been taken out since the last full merge. Taking words out
  /// only adds to the index, until then.
  package var removedBytes: Int {
    get throws { try SettingTable(db: db).count(.bytesRemovedFromIndex) }
  }

  /// Gives a connection the function `terms`, through which each text goes on its way to the index.
  static func prepare(_ db: Connection) throws {
    var terms = Terms()
    try db.define("terms", argumentCount: 1) { arguments in
      arguments.bytes(at: 0).map { .text(terms.prepare($0)) } ?? .null
    }
  }

  // MARK: Following the documents

  func add(_ key: Int) throws {
    try db.run("INSERT OR IGNORE INTO unindexed (key, is_backlog) VALUES (\(key), 0)")
  }

  /// The index forgets words only when it is told them, so this comes before the rows change.
  /// `size` is that of the rows.
  func remove(_ keys: [Int], size: Int) throws {
    guard !keys.isEmpty else { return }
    let indexed: SQL = """
      (SELECT value AS key FROM json_each(\(SQL.array(keys.sorted())))
        WHERE value NOT IN (SELECT key FROM unindexed))
      """
    for words in Self.words(of: indexed) {
      try db.run(
        """
        INSERT INTO entry_search (entry_search, rowid, title, author, text)
        SELECT 'delete', * FROM (\(words))
        """)
    }
    try db.run("DELETE FROM unindexed WHERE key IN \(keys)")
    try SettingTable(db: db).add(size, to: .bytesRemovedFromIndex)
  }

  func remove(entries keys: [Int]) throws {
    try remove(keys, size: db.int("SELECT sum(size) FROM entry_state WHERE key IN \(keys)") ?? 0)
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

  /// Empties the index, and puts all documents into its backlog.
  func restart() throws {
    try db.run("INSERT INTO entry_search (entry_search) VALUES ('delete-all')")
    try db.run(
      """
      REPLACE INTO unindexed (key, is_backlog)
      SELECT key, 1 FROM entry_state
      UNION ALL SELECT \(SearchDocument.firstArticle) + key, 1 FROM article
      UNION ALL
      SELECT \(SearchDocument.firstComment) + entry * \(SearchDocument.slotsPerThread) + slot, 1
      FROM comment_place
      """)
  }

  /// Makes it anew at one go.
  func fill() throws {
    try restart()
    try index("(SELECT key FROM unindexed)")
    try SettingTable(db: db).add(-removedBytes, to: .bytesRemovedFromIndex)
  }

  func backlog() throws -> [SizedRow] {
    let usualCommentSize = 1000
    let sql: SQL = """
      SELECT key, coalesce(
        (SELECT size FROM entry_state WHERE key = u.key),
        (SELECT size FROM article WHERE key = u.key - \(SearchDocument.firstArticle)),
        \(usualCommentSize)) AS size
      FROM unindexed AS u
      """
    return try db.rows(sql, read: SizedRow.init)
  }

  func indexBacklog(_ keys: [Int]) throws {
    try index("(SELECT key FROM unindexed WHERE key IN \(keys))")
  }

  /// For a query that must miss no entry, also while the index is being made anew.
  func indexAllEntries() throws {
    let entries: SQL = "(SELECT key FROM unindexed WHERE key < \(SearchDocument.firstArticle))"
    if try db.exists("SELECT 1 FROM \(entries)") { try index(entries) }
  }

  private func index(_ keys: SQL) throws {
    for words in Self.words(of: keys) {
      try db.run("INSERT INTO entry_search (rowid, title, author, text) \(words)")
    }
    try db.run("DELETE FROM unindexed WHERE key IN \(keys)")
  }

  /// A query for each kind of document, with the number, title, author and text of those among
  /// `keys`. As of an entry, only the start of a very long text counts.
  private static func words(of keys: SQL) -> [SQL] {
    let comment: SQL = "(document.key - \(SearchDocument.firstComment))"
    return [
      "SELECT key, terms(title), terms(author), terms(text) FROM entry_words WHERE key IN \(keys)",
      """
      SELECT document.key, terms(title), terms(author), terms(substr(text, 1, 500000))
      FROM \(keys) AS document
        CROSS JOIN article ON article.key = document.key - \(SearchDocument.firstArticle)
      WHERE document.key > \(SearchDocument.firstArticle)
      """,
      """
      SELECT document.key, NULL, terms(author), terms(substr(text, 1, 500000))
      FROM \(keys) AS document
        CROSS JOIN comment ON entry = \(comment) / \(SearchDocument.slotsPerThread)
          AND slot = \(comment) % \(SearchDocument.slotsPerThread)
      WHERE document.key > \(SearchDocument.firstComment)
      """,
    ]
  }
}
