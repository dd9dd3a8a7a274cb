import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The lists and their state. Their content is in `ListingTable`.
package struct ListTable {
  /// Which list a row is, as far as a config goes.
  package struct Label: Sendable {
    package let key: Int
    package var name: String
    package var source: String
    /// The digest of its definition.
    package var definition: String?
    /// The digest of what it asks its origin. A list of an earlier format has none as yet.
    package var requests: String?
    /// How its entries' ids start, if it shares none with another list.
    package var idPrefix: String?
    package var isFilter = false
    package var wasEverLoaded = true
    /// It has left the config.
    package var isRemoved = false
    var rank = 0
    var pageSize = 0
    var title: String?

    package init(key: Int, name: String, source: String) {
      self.key = key
      self.name = name
      self.source = source
    }
  }

  let db: Connection

  /// Also those that have left the config.
  package func all() throws -> [Label] { try labels(where: "1") }

  func labels(where condition: SQL) throws -> [Label] {
    let sql: SQL = """
      SELECT key, name, source, definition, requests, id_prefix, due_at ISNULL AS is_filter,
        revision > 0 AS was_loaded, removed_at NOTNULL AS is_removed, rank, page_size, title
      FROM list WHERE \(condition)
      """
    return try db.rows(sql) { row in
      var label = try Label(key: row["key"], name: row["name"], source: row["source"])
      label.definition = try row["definition"]
      label.requests = try row["requests"]
      label.idPrefix = try row["id_prefix"]
      label.isFilter = try row["is_filter"]
      label.wasEverLoaded = try row["was_loaded"]
      label.isRemoved = try row["is_removed"]
      label.rank = try row["rank"]
      label.pageSize = try row["page_size"]
      label.title = try row["title"]
      return label
    }
  }

  /// Of those that are in the config.
  package func count() throws -> Int {
    try db.number("SELECT count(*) FROM shown_lists")
  }

  package func state(of name: String) throws -> ListState {
    let sql: SQL = """
      SELECT key, revision, entry_count, refreshed_at, stale_at, expires_at, due_at, last_error,
        failures, loaded_pages, paged_at, fully_refreshed_at, cursor, wanted_size, id_prefix,
        downloads_due_at, may_have_backlog, \(Rhythm.columns)
      FROM list WHERE name = \(name)
      """
    let state = try db.first(sql) { row in
      var state = ListState(key: try row["key"])
      state.revision = try row["revision"]
      state.entryCount = try row["entry_count"]
      state.refreshedAt = try row["refreshed_at"]
      state.staleAt = try row["stale_at"]
      state.expiresAt = try row["expires_at"]
      state.dueAt = try row["due_at"]
      state.downloadsDueAt = try row["downloads_due_at"]
      state.lastError = try row["last_error"]
      state.failures = try row["failures"]
      state.loadedPages = try row["loaded_pages"]
      state.pagedAt = try row["paged_at"]
      state.fullyRefreshedAt = try row["fully_refreshed_at"]
      state.mayHaveBacklog = try row["may_have_backlog"]
      state.cursor = try row["cursor"]
      state.idPrefix = try row["id_prefix"]
      state.isLeftOut = try row["wanted_size"] as Int? != nil
      state.rhythm = try Rhythm(row)
      return state
    }
    guard let state else { throw Failure(.missing, "the cache has no list \(name.quoted)") }
    return state
  }

  package func lengths(of names: [String]) throws -> [Int] {
    names.isEmpty ? [] : try db.ints("SELECT entry_count FROM list WHERE name IN \(names)")
  }

  // MARK: Content

  package func raiseRevision(of key: Int) throws {
    let revision = try SettingTable(db: db).nextRevision()
    try db.run("UPDATE list SET revision = \(revision), downloads_due_at = 0 WHERE key = \(key)")
  }

  /// For a list that has been reordered, before its arrivals are noted. Its first content raises its
  /// revision too, even if it is empty.
  package func noteOrder(of list: ListState, after moves: ListingTable.Moves) throws {
    let hasChanged = !moves.added.isEmpty || (list.entryCount > 0 && !moves.removed.isEmpty)
    guard hasChanged || list.revision == 0 else { return }
    try raiseRevision(of: list.key)
    try SettingTable(db: db).schedulePruning()
    // A list that was closed still remembers what it had.
    let remembered = list.entryCount > 0 ? [] : try ArrivalTable(db: db).present(on: list.key)
    let former = Set(moves.removed + remembered.compactMap(\.entry))
    let count = moves.added.count { !former.contains($0) }
    try db.run("UPDATE list SET entered_count = entered_count + \(count) WHERE key = \(list.key)")
  }

  package func expire(_ key: Int, noLaterThan time: Date) throws {
    try db.run("UPDATE list SET expires_at = min(expires_at, \(time)) WHERE key = \(key)")
  }

  /// `cursor` is where the next page starts, and `pagedAt` when a reader last asked for one.
  package func setPaging(of key: Int, loadedPages: Int, cursor: String?, pagedAt: Date?) throws {
    try db.run(
      """
      UPDATE list SET
        loaded_pages = \(loadedPages),
        cursor = \(cursor),
        has_more = \(cursor != nil),
        paged_at = \(pagedAt)
      WHERE key = \(key)
      """)
  }

  /// Nil leaves a value as it is.
  package func update(_ key: Int, title: String?, pageSize: Int?) throws {
    try db.run(
      """
      UPDATE list SET title = coalesce(\(title), title), page_size = coalesce(\(pageSize), page_size)
      WHERE key = \(key)
      """)
  }

  package func sourceState(of key: Int) throws -> String? {
    try db.text("SELECT value FROM source_state WHERE list = \(key)")
  }

  /// By the lists' names.
  package func sourceStates(of names: [String]) throws -> [String: String] {
    let sql: SQL =
      "SELECT name, value FROM list CROSS JOIN source_state ON list = key WHERE name IN \(names)"
    let states: [(String, String)] = try db.rows(sql) { try ($0["name"], $0["value"]) }
    return Dictionary(states) { first, _ in first }
  }

  package func setSourceState(_ value: String, isLasting: Bool, of key: Int) throws {
    try db.run(
      """
      INSERT INTO source_state (list, is_lasting, value) VALUES (\(key), \(isLasting), \(value))
      ON CONFLICT (list) DO UPDATE SET is_lasting = excluded.is_lasting, value = excluded.value
      WHERE value != excluded.value
      """)
  }

  // MARK: Closing

  /// Shows a list as empty, and leaves its times to say why. Its rows in the listing stay until
  /// they are swept, so this takes the same short time for any list.
  package func close(_ key: Int) throws {
    try ResponseTable(db: db).outdate(key)
    try EvaluationTable(db: db).forget(key)
    let hadEntries = try db.exists(
      "SELECT 1 FROM list WHERE key = \(key) AND entry_count > 0")
    guard hadEntries else { return }
    try db.run("DELETE FROM source_state WHERE list = \(key) AND NOT is_lasting")
    try db.run(
      """
      UPDATE list SET
        entry_count = 0, has_more = 0, cursor = NULL, paged_at = NULL, built_from = NULL
      WHERE key = \(key)
      """)
    try raiseRevision(of: key)
  }

  /// Returns a list to never having been loaded.
  package func reset(_ key: Int) throws {
    try settleTimes(ofSharedEntriesOf: key)
    try close(key)
    try db.run(
      """
      UPDATE list SET refreshed_at = NULL, stale_at = NULL, expires_at = NULL,
        due_at = min(due_at, 0), last_error = NULL, attempted_at = NULL, failures = 0,
        fully_refreshed_at = NULL, wanted_size = NULL, built_from = NULL, whole_until = NULL,
        interval = NULL, \(Rhythm.assignments(of: nil))
      WHERE key = \(key)
      """)
    try db.run("DELETE FROM source_state WHERE list = \(key)")
    try SettingTable(db: db).schedulePruning()
  }

  /// The lists that have expired, and still show entries.
  package func keys(expiredAt now: Date) throws -> [Int] {
    try db.ints("SELECT key FROM list WHERE expires_at <= \(now) AND entry_count > 0")
  }

  package func close(_ key: Int, ifExpiredAt now: Date) throws {
    let hasExpired = try db.exists(
      "SELECT 1 FROM list WHERE key = \(key) AND expires_at <= \(now)")
    if hasExpired { try close(key) }
  }
}
