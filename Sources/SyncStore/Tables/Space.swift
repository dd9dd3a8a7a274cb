internal import SyncSQLite

/// The room that the file takes, and what can be given up for it.
package struct Space {
  /// Rows that can go without making a hole in a list.
  package enum Evictable: Sendable {
    case images
    /// Those that only make a request conditional, and those of `get`.
    case responses
    case unlistedEntries
  }

  /// Rough sizes in bytes, indexes included.
  private static let entryOverhead = 200
  private static let commentSize = 500
  private static let incrementalVacuumMode = 2

  let db: Connection

  package func usedBytes() throws -> Int {
    let usedPages = try db.number("PRAGMA page_count") - db.number("PRAGMA freelist_count")
    return try usedPages * db.number("PRAGMA page_size")
  }

  /// The keys of some rows, the least recently used first.
  package func keys(of rows: Evictable) throws -> [Int] {
    try db.ints("SELECT key FROM \(rows.table) WHERE \(rows.condition) ORDER BY used_at, key DESC")
  }

  package func evict(_ key: Int, from rows: Evictable) throws {
    try db.run("DELETE FROM \(rows.table) WHERE key = \(key)")
  }

  /// Deletes all but the most recently used.
  package func keep(_ count: Int, of rows: Evictable) throws {
    try db.run(
      """
      DELETE FROM \(rows.table) WHERE key IN (
        SELECT key FROM \(rows.table) WHERE \(rows.condition)
        ORDER BY used_at DESC, key DESC LIMIT -1 OFFSET \(count))
      """)
  }

  /// By an estimate of their entries, comments and pinned bodies.
  package func listsLargestFirst() throws -> [ListTable.Label] {
    let sql: SQL = """
      SELECT key, name, source FROM list WHERE entry_count > 0 ORDER BY (
        SELECT total(
          \(Self.entryOverhead) + length(details) + coalesce(length(text), 0)
          + coalesce(length(html), 0)
          + \(Self.commentSize) * (SELECT count(*) FROM comment WHERE entry = entry.key))
        FROM listing JOIN entry ON entry.key = listing.entry WHERE listing.list = list.key
      ) + (SELECT total(size) FROM response WHERE role = 'pinned' AND source = list.source) DESC
      """
    return try db.rows(sql, read: ListTable.Label.init)
  }

  var hasPagesToRelease: Bool {
    get throws {
      try db.number("PRAGMA freelist_count") > 0
        && db.number("PRAGMA auto_vacuum") == Self.incrementalVacuumMode
    }
  }

  /// Moving pages writes them to the WAL, so a step is small enough to fit into the ballast.
  func releaseSomePages() throws {
    try db.run("PRAGMA incremental_vacuum(32)")
  }
}

extension Space.Evictable {
  fileprivate var table: SQL { self == .unlistedEntries ? "entry" : "response" }

  fileprivate var condition: SQL {
    switch self {
    case .images: "role = 'image'"
    case .responses: "role = 'ordinary'"
    case .unlistedEntries: EntryTable.isUnlisted
    }
  }
}
