import SyncCache
internal import SyncSQLite

/// The room that the file takes, and what can be given up for it.
package struct Space {
  /// A list that takes room, with the sizes of its content.
  package struct Tenant: Sendable {
    package let key: Int
    package let name: String
    package let entryBytes: Int
    package let pinnedBytes: Int
    /// It has left the config.
    package let isRemoved: Bool
  }

  private static let incrementalVacuumMode = 2

  let db: Connection

  // MARK: Measuring

  /// The most that a response takes in the file, for when it is not there to be measured. A page
  /// holds only whole bodies, and the first part of a longer one may have a page to itself.
  package static func room(forBodyOf size: Int) -> Int {
    let pageSize = Connection.pageSize
    let recordSize = 500
    let bodiesPerPage = pageSize / (size + 64)
    return recordSize + (bodiesPerPage > 0 ? pageSize / bodiesPerPage : size + pageSize / 2)
  }

  package func usedBytes() throws -> Int {
    try db.usedBytes()
  }

  /// The size of the database once its log has been checkpointed.
  func fileBytes() throws -> Int {
    try bytes(ofPages: db.number("PRAGMA page_count"))
  }

  /// The free pages that can be cut off the file.
  package func releasableBytes() throws -> Int {
    guard try db.number("PRAGMA auto_vacuum") == Self.incrementalVacuumMode else { return 0 }
    return try bytes(ofPages: db.number("PRAGMA freelist_count"))
  }

  /// Whether there is no entry and no response.
  package var isEmpty: Bool {
    get throws { try !db.exists("SELECT 1 FROM tally WHERE entry_bytes + response_bytes > 0") }
  }

  /// With their comments and their articles.
  package func entryBytes() throws -> Int {
    try db.int("SELECT sum(entry_bytes) FROM tally") ?? 0
  }

  package func footprint() throws -> Footprint {
    try db.footprint()
  }

  /// The number of `Pile.ordinaryResponses`.
  package func ordinaryBodyCount() throws -> Int {
    try db.int("SELECT sum(ordinary_bodies) FROM tally") ?? 0
  }

  /// Those of the sources that have gone.
  package func forgetEmptyTallies() throws {
    try db.run(
      """
      DELETE FROM tally WHERE entry_bytes = 0 AND response_bytes = 0
        AND source != '' AND source NOT IN (SELECT name FROM source)
      """)
  }

  /// The lists that are fetched, and hold entries or pinned bodies.
  package func tenants() throws -> [Tenant] {
    let sql: SQL = """
      SELECT key, name, removed_at NOTNULL AS is_removed, coalesce(pinned.size, 0) AS pinned_bytes, (
        SELECT coalesce(sum(size + thread_size), 0)
        FROM listing JOIN entry_state ON entry_state.key = listing.entry
        WHERE listing.list = list.key AND entry_count > 0) AS entry_bytes
      FROM list LEFT JOIN (
        SELECT source, sum(size) AS size FROM response_sizes WHERE role = 'pinned' GROUP BY source
      ) AS pinned USING (source)
      WHERE due_at NOTNULL AND wanted_size ISNULL AND (entry_count > 0 OR pinned.size > 0)
      ORDER BY rank
      """
    return try db.rows(sql) { row in
      try Tenant(
        key: row["key"], name: row["name"], entryBytes: row["entry_bytes"],
        pinnedBytes: row["pinned_bytes"], isRemoved: row["is_removed"])
    }
  }

  // MARK: Piles

  package func bytes(of pile: Pile) throws -> Int {
    try db.int("SELECT sum(size) FROM (\(pile.rows))") ?? 0
  }

  /// The least recently used first, without as many of the most recently used as are spared.
  package func rows(of pile: Pile, sparing count: Int = 0) throws -> [SizedRow] {
    let sql: SQL = "\(pile.rows) ORDER BY used_at DESC, key DESC LIMIT -1 OFFSET \(count)"
    return try db.rows(sql, read: SizedRow.init).reversed()
  }

  /// Deletes those of some rows that still belong to a pile, and returns their number.
  package func delete(_ keys: [Int], from pile: Pile) throws -> Int {
    let doomed = try db.ints("SELECT key FROM (\(pile.rows)) WHERE key IN \(keys)")
    switch pile.kind {
    case .responses where pile == .ordinaryResponses: try ResponseTable(db: db).evict(doomed)
    case .responses: try db.run("DELETE FROM response WHERE key IN \(doomed)")
    case .threads: try ThreadTable(db: db).delete(doomed)
    case .articles where pile == .savedArticles: try ArticleTable(db: db).evict(doomed)
    case .articles: try ArticleTable(db: db).delete(doomed)
    case .failures: try db.run("DELETE FROM failed_download WHERE key IN \(doomed)")
    case .entries: try EntryTable(db: db).delete(doomed)
    case .keeping: try KeptTable(db: db).release(doomed)
    }
    return doomed.count
  }

  /// Cuts some free pages off the file.
  func release(pages: Int) throws {
    try db.execute(script: "PRAGMA incremental_vacuum(\(pages))")
  }

  private func bytes(ofPages count: Int) throws -> Int {
    try count * db.number("PRAGMA page_size")
  }
}
