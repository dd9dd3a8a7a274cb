import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The entries of all sources: their content, and beside it their state, which changes more often.
/// It keeps the search index in step, and deleting an entry takes its thread along.
package struct EntryTable {
  /// Whose entry a new one is.
  package struct Owner: Sendable {
    package let source: String
    fileprivate let firstName: String
    /// Nil for an entry that is fetched by itself.
    fileprivate let list: Int?
    /// Whether that list lends it its times.
    package var isLending = false
  }

  /// A read of a list counts as a use of this many of its entries.
  private static let entriesUsedByARead = 100

  let db: Connection

  /// Stands for an entry where it has to be known again after it was deleted. It is stored.
  static func identity(of id: String, in source: String) -> Int {
    var checksum = Checksum(source)
    checksum.add(id)
    return checksum.value
  }

  // MARK: Reading

  /// Also finds an entry that has expired and is not pruned yet.
  package func find(_ id: String, of source: String) throws -> StoredEntry? {
    try db.first(
      """
      SELECT \(StoredEntry.columns) FROM \(StoredEntry.tables)
      WHERE source = \(source) AND id = \(id)
      """, read: StoredEntry.init)
  }

  package func content(
    _ id: String, of source: String, lastingBeyond time: Date
  ) throws -> Entry? {
    let sql: SQL = """
      SELECT \(Entry.columns) FROM entry
      WHERE source = \(source) AND id = \(id) AND expires_at > \(time)
      """
    return try db.first(sql, read: Entry.init)
  }

  /// Those of some ids whose entries last beyond a time, without being kept.
  package func ids(
    among ids: [String], of source: String, lastingBeyond time: Date
  ) throws -> [String] {
    try ids.filter { id in
      try db.exists(
        """
        SELECT 1 FROM \(StoredEntry.tables)
        WHERE source = \(source) AND id = \(id) AND times.expires_at > \(time)
        """)
    }
  }

  package func hasAny(in source: String) throws -> Bool {
    try db.exists("SELECT 1 FROM tally WHERE source = \(source) AND entries > 0")
  }

  /// The ids of a list's present and former posts that have this checksum, the oldest first.
  package func ids(ofPosts checksum: Int, from list: Int) throws -> [String] {
    try db.texts(
      """
      SELECT id FROM entry_state CROSS JOIN entry_content USING (key)
      WHERE post_checksum = \(checksum) AND home = \(list) ORDER BY key
      """)
  }

  package func hasAliases(in source: String) throws -> Bool {
    try db.exists("SELECT 1 FROM entry_content WHERE source = \(source) AND alias NOTNULL")
  }

  package func id(withAlias alias: String, of source: String) throws -> String? {
    try db.texts("SELECT id FROM entry_content WHERE source = \(source) AND alias = \(alias)").first
  }

  /// Whether the cache has had so many entries that a look at all of them takes a while.
  package var isLarge: Bool {
    get throws { try db.exists("SELECT 1 FROM entry_state WHERE key >= 1000") }
  }

  // MARK: Writing

  /// Returns whether it is.
  func indexIfLarge() throws -> Bool {
    guard try isLarge else { return false }
    try db.execute(script: Schema.indexesForLargeCache)
    return true
  }

  package func owner(source: String, list: Int?) throws -> Owner {
    Owner(source: source, firstName: try SourceTable(db: db).firstName(of: source), list: list)
  }

  /// Returns the new entry's key.
  package func insert(
    _ entry: Entry, checksum: Int, of owner: Owner, lifetime: Lifetime, fetchNumber: FetchNumber
  ) throws -> Int {
    let now = lifetime.refreshedAt
    // Any error ends the transaction, so SQLite need not prepare to undo each statement by itself.
    try db.run(
      """
      INSERT OR FAIL INTO entry_content (
        source, id, kind,
        checksum, first_seen_at, score,
        comment_count, published_at, title,
        url, author, image_url,
        details, text, html
      ) VALUES (
        \(owner.source), \(entry.id), \(entry.kind.rawValue),
        \(checksum), \(now), \(entry.score),
        \(entry.commentCount), \(entry.publishedAt), \(entry.title),
        \(entry.url), \(entry.author), \(entry.imageURL),
        \(entry.details), \(entry.text), \(entry.html)
      )
      """)
    let key = db.lastInsertedKey
    let identity = Self.identity(of: entry.id, in: owner.firstName)
    try db.run(
      """
      INSERT OR FAIL INTO entry_state (
        key, refreshed_at, used_at,
        stale_at, expires_at, fetch_number,
        date, identity, size,
        home, post_checksum, link,
        lender, is_loose
      ) VALUES (
        \(key), \(now), \(now),
        \(lifetime.staleAt), \(lifetime.expiresAt), \(fetchNumber.value),
        \(min(entry.publishedAt ?? now, now)), \(identity), \(entry.storedSize),
        \(owner.list), \(entry.postChecksum), \(entry.url.map(Link.checksum)),
        \(owner.isLending ? owner.list : nil), \(owner.list == nil)
      )
      """)
    let hasWords = entry.title != nil || entry.author != nil || entry.text != nil
    if hasWords { try SearchIndex(db: db).add(key) }
    return key
  }

  /// Whether a stored entry has other words than these.
  package func differsInWords(_ key: Int, from entry: Entry) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM entry_content WHERE key = \(key)
        AND (title, author, text) IS NOT (\(entry.title), \(entry.author), \(entry.text))
      """)
  }

  /// Has to come before an `update` that changes an entry's words.
  package func prepareForNewWords(_ keys: [Int]) throws {
    guard !keys.isEmpty else { return }
    let index = SearchIndex(db: db)
    try index.remove(entries: keys)
    for key in keys { try index.add(key) }
  }

  /// Replaces the content, and leaves the times to `confirm`.
  package func update(_ key: Int, to entry: Entry, checksum: Int, at now: Date) throws {
    try db.run(
      """
      UPDATE entry_content SET
        edited_at = CASE
          WHEN (title, coalesce(html, text)) IS (\(entry.title), \(entry.html ?? entry.text))
          THEN edited_at ELSE max(\(now), coalesce(edited_at, first_seen_at) + 1) END,
        kind = \(entry.kind.rawValue),
        checksum = \(checksum),
        score = \(entry.score),
        comment_count = \(entry.commentCount),
        published_at = \(entry.publishedAt),
        title = \(entry.title),
        url = \(entry.url),
        author = \(entry.author),
        image_url = \(entry.imageURL),
        details = \(entry.details),
        text = \(entry.text),
        html = \(entry.html)
      WHERE key = \(key)
      """)
    try db.run(
      """
      UPDATE entry_state SET
        size = \(entry.storedSize), post_checksum = \(entry.postChecksum),
        link = \(entry.url.map(Link.checksum)), date = (
        SELECT min(coalesce(published_at, first_seen_at), first_seen_at)
        FROM entry_content WHERE key = \(key))
      WHERE key = \(key)
      """)
  }

  /// For entries that leave a list.
  package func setHome(of keys: [Int], to list: Int) throws {
    guard !keys.isEmpty else { return }
    try db.run("UPDATE entry_state SET home = \(list) WHERE key IN \(keys) AND home IS NOT \(list)")
  }

  /// For entries that have come onto a list or left it, or are kept from now on or no longer.
  package func noteWhichAreLoose(among keys: [Int]) throws {
    guard !keys.isEmpty else { return }
    try db.run(
      """
      UPDATE entry_state SET is_loose = NOT is_loose
      WHERE key IN \(keys) AND is_loose = (key IN (SELECT entry FROM kept) OR EXISTS (
        SELECT 1 FROM listing CROSS JOIN list ON list.key = listing.list
        WHERE entry = entry_state.key AND slot > 0 AND due_at NOTNULL))
      """)
  }

  package func markAsBacklog(_ ids: [String], of source: String, at now: Date) throws {
    guard !ids.isEmpty else { return }
    try db.run(
      """
      UPDATE entry_state SET backlog_at = \(now)
      WHERE key IN (SELECT key FROM entry_content WHERE source = \(source) AND id IN \(ids))
      """)
  }

  /// For entries that were asked for by themselves, and that only a removed list has had so far.
  package func unhide(_ keys: [Int]) throws {
    let count = try db.run(
      "UPDATE entry_state SET home = NULL WHERE key IN \(keys) AND home IN removed_lists")
    if count > 0 { try EvaluationTable(db: db).noteChange(of: keys) }
  }

  package func setAlias(_ alias: String, for id: String, of source: String) throws {
    try db.run(
      "UPDATE entry_content SET alias = NULL WHERE source = \(source) AND alias = \(alias)")
    try db.run("UPDATE entry_content SET alias = \(alias) WHERE source = \(source) AND id = \(id)")
  }

  /// Notes that the origin still has some entries. A later fetch number stays, and so does a later
  /// expiry, since another list may rely on it.
  package func confirm(_ keys: [Int], lifetime: Lifetime, fetchNumber: FetchNumber) throws {
    for run in keys.runs {
      try db.run(
        """
        UPDATE entry_state SET
          refreshed_at = \(lifetime.refreshedAt),
          used_at = \(lifetime.refreshedAt),
          stale_at = \(lifetime.staleAt),
          expires_at = max(expires_at, \(lifetime.expiresAt)),
          fetch_number = CASE
            WHEN fetch_number BETWEEN \(fetchNumber.value) AND \(FetchNumber.latest.value)
            THEN fetch_number ELSE \(fetchNumber.value) END
        WHERE key BETWEEN \(run.lowerBound) AND \(run.upperBound)
        """)
    }
  }

  func markUsed(by report: ReadReport, at now: Date) throws {
    for list in report.lists {
      let key: SQL = "(SELECT key FROM list WHERE name = \(list))"
      try db.run(
        """
        UPDATE entry_state SET used_at = \(now) WHERE used_at < \(now) AND key IN (
          SELECT entry FROM listing WHERE list = \(key) AND slot < 0
          UNION ALL SELECT * FROM (
            SELECT entry FROM ordered_listing WHERE list = \(key)
            ORDER BY last_position, slot LIMIT \(Self.entriesUsedByARead)))
        """)
    }
    for entry in report.entries {
      try db.run(
        """
        UPDATE entry_state SET used_at = \(now) WHERE key = (
          SELECT key FROM entry_content WHERE source = \(entry.source) AND id = \(entry.id))
        """)
    }
  }

  /// None of them may be on a fetched list.
  func delete(_ keys: [Int]) throws {
    guard !keys.isEmpty else { return }
    try EvaluationTable(db: db).noteChange(of: keys)
    try FilterTable(db: db).withdraw(keys)
    try KeptTable(db: db).release(keys)
    try SearchIndex(db: db).remove(entries: keys)
    try ThreadTable(db: db).delete(keys)
    try db.run("DELETE FROM entry_state WHERE key IN \(keys)")
    try db.run("DELETE FROM entry_content WHERE key IN \(keys)")
  }
}
