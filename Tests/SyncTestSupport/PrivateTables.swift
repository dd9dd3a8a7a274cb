import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite

/// What no view shows, and faults that no origin can cause. Other tests name no private table, so
/// that the format can change without them.
package struct PrivateTables {
  /// What is stored, whether or not readers see it.
  package enum Rows {
    case entries, arrivals, articles, images, responses, keptEntries, removedLists
    case filterRebuilds, writesOfRows
  }

  /// A kind of write, to be made to fail.
  package enum Write {
    case newEntry(withTextLike: String)
    case changeOfEntry, timesOfAnyEntry, timesOfListedEntry
    case deletionOfEntry(afterTheFirst: Int)
    case changeOfComment, deletionOfComment
    case newList, stateOfList, newPlaceOnList, deletionOfTopOfList, stateOfFilter
    case newArticle, newBody, changeOfResponse, deletionOfResponse
  }

  fileprivate let sandbox: Sandbox

  // MARK: Looking

  package func count(_ rows: Rows) throws -> Int {
    let table: SQL =
      switch rows {
      case .entries: "entry_content"
      case .arrivals: "arrival"
      case .articles: "article"
      case .images: "response WHERE role = 'image'"
      case .responses: "response"
      case .keptEntries: "kept"
      case .removedLists: "list WHERE removed_at NOTNULL"
      case .filterRebuilds: "rebuilds"
      case .writesOfRows: "writes"
      }
    return try number("SELECT count(*) FROM \(table)")
  }

  /// Sorted, and with those that are hidden or have expired.
  package func entryIDs(of source: String? = nil, textLike pattern: String? = nil) throws
    -> [String]
  {
    try sandbox.sql(
      """
      SELECT id FROM entry_content
      WHERE source = coalesce(\(source), source) AND (\(pattern) ISNULL OR text LIKE \(pattern))
      ORDER BY id
      """)
  }

  /// What the view `entries` would have at a time.
  package func entryIDs(lastingBeyond time: Date) throws -> [String] {
    try sandbox.sql("SELECT id FROM entry WHERE expires_at > \(time)")
  }

  /// Leaves out those that are never empty.
  package func namesOfThoseWithContent() throws -> [String] {
    let names = try sandbox.sql(
      """
      SELECT name FROM sqlite_master WHERE type = 'table'
        AND name NOT IN ('setting', 'activity') AND name NOT GLOB 'entry_search*'
        AND (name != 'tally' OR EXISTS (SELECT 1 FROM tally WHERE source != ''))
      """)
    let db = try Connection(path: sandbox.database, .readWrite)
    try db.execute(script: "CREATE TEMP TABLE filled (name)")
    for name in names {
      try db.execute(script: "INSERT INTO filled SELECT '\(name)' FROM \(name) LIMIT 1")
    }
    return try db.texts("SELECT name FROM filled")
  }

  /// With those that have no body, and without those that are hidden.
  package func urlsOfResponses() throws -> [String] {
    try sandbox.sql("SELECT url FROM response WHERE key NOT IN hidden_responses")
  }

  package func urlsOfFailedImages() throws -> [String] {
    try sandbox.sql("SELECT url FROM failed_download WHERE kind = 'image'")
  }

  package func isIndexed(_ query: String) throws -> Bool {
    try number("SELECT count(*) FROM entry_search(\(query))") > 0
  }

  package func indexBytes() throws -> Int {
    try number("SELECT sum(length(block)) FROM entry_search_data")
  }

  /// Throws unless the search index is sound, and has just the words of the entries.
  package func checkSearchIndex() throws {
    try execute("INSERT INTO entry_search (entry_search) VALUES ('integrity-check')")
    let db = try Connection(path: sandbox.database, .readWrite)
    var terms = Terms()
    try db.define("terms", argumentCount: 1) {
      $0.bytes(at: 0).map { .text(terms.prepare($0)) } ?? .null
    }
    try db.execute(
      script: """
        CREATE VIRTUAL TABLE temp.model USING fts5 (title, author, text, tokenize = ascii);
        INSERT INTO model (rowid, title, author, text)
          SELECT key, terms(title), terms(author), terms(text) FROM entry_words;
        CREATE VIRTUAL TABLE temp.wanted USING fts5vocab (temp, model, instance);
        CREATE VIRTUAL TABLE temp.indexed_words USING fts5vocab (main, entry_search, instance);
        """)
    let found: SQL = "SELECT * FROM indexed_words WHERE doc < \(SearchDocument.firstArticle)"
    let differs =
      try db.exists("SELECT * FROM wanted EXCEPT \(found)")
      || db.exists("\(found) EXCEPT SELECT * FROM wanted")
    if differs { throw Failure(.cache, "the search index differs from the entries") }
  }

  /// The rules that some row breaks, once a cycle has ended.
  package func brokenRules() throws -> [String] {
    let exceptions: KeyValuePairs<String, SQL> = [
      "positions have no gaps": """
      SELECT 1 FROM list WHERE (entry_count, entry_count, entry_count) != (
        SELECT count(*), coalesce(max(position), 0), count(DISTINCT position)
        FROM ordered_listing AS o JOIN entry ON entry.key = o.entry WHERE o.list = list.key)
      """,
      "each slot is in one run, and has a place": """
      SELECT list, slot, position FROM entry_positions
      EXCEPT SELECT list, slot, position FROM ordered_listing JOIN place USING (list, position)
      UNION ALL SELECT 1, 1, 1
      WHERE (SELECT count(*) FROM place) != (SELECT count(*) FROM entry_positions)
      """,
      "an entry is loose unless it is on a fetched list or kept": """
      SELECT 1 FROM entry_state WHERE is_loose = (key IN (SELECT entry FROM kept) OR key IN (
        SELECT entry FROM listing JOIN list ON key = listing.list WHERE due_at NOTNULL AND slot > 0))
      """,
      "the tallies are what a count gives": """
      SELECT source FROM (
        SELECT source, entries, entry_bytes, pinned_bodies, ordinary_bodies, response_bytes FROM tally
        UNION ALL SELECT source, -1, -size - thread_size, 0, 0, 0
          FROM entry_content JOIN entry_state USING (key)
        UNION ALL SELECT source, 0, -size, 0, 0, 0 FROM article
        UNION ALL SELECT coalesce(source, ''), 0, 0, -(has_body AND role = 'pinned'),
          -(has_body AND role = 'ordinary'), -size FROM response_sizes)
      GROUP BY source HAVING sum(entries) OR sum(entry_bytes) OR sum(pinned_bodies)
        OR sum(ordinary_bodies) OR sum(response_bytes)
      """,
      "an entry borrows only from a list that it is on": """
      SELECT 1 FROM entry_state WHERE lender NOTNULL
        AND NOT EXISTS (SELECT 1 FROM listing WHERE list = lender AND entry = entry_state.key)
      """,
      "what is kept is stored, and on no fetched list": """
      SELECT 1 FROM kept WHERE entry NOT IN (SELECT key FROM entry_state) OR entry IN (
        SELECT entry FROM listing JOIN list ON key = listing.list WHERE due_at NOTNULL)
      """,
    ]
    return try exceptions.filter { try !sandbox.sql($0.value).isEmpty }.map(\.key)
  }

  /// For a cache without articles or comments.
  package func indexesJustTheEntries() throws -> Bool {
    try sandbox.sql("SELECT id FROM entry_search_docsize ORDER BY id")
      == sandbox.sql("SELECT key FROM entry_words ORDER BY key")
  }

  package func beginCountingRebuilds(of filter: String) throws {
    try execute(
      """
      CREATE TABLE rebuilds (digest);
      CREATE TRIGGER counting AFTER UPDATE OF built_from ON list
      WHEN new.name = '\(filter)' AND new.built_from IS NOT old.built_from
      BEGIN INSERT INTO rebuilds VALUES (new.built_from); END
      """)
  }

  /// Of the tables that have a row for each entry.
  package func beginCountingWrites() throws {
    try execute("CREATE TABLE writes (mark)")
    for table in ["entry_content", "entry_state", "listing", "place", "arrival"] {
      for event in ["INSERT", "UPDATE", "DELETE"] {
        try execute(
          """
          CREATE TRIGGER counting_\(table)_\(event) AFTER \(event) ON \(table)
          BEGIN INSERT INTO writes VALUES (1); END
          """)
      }
    }
  }

  // MARK: Making writes fail

  /// Until `allowAll`.
  package func forbid(_ writes: Write...) throws {
    for event in writes.map(\.event) {
      let name = "forbidden_\(Checksum(event).hex)"
      try execute("CREATE TRIGGER \(name) BEFORE \(event) BEGIN SELECT raise(FAIL, 'no'); END")
    }
  }

  package func allowAll() throws {
    for name in try sandbox.sql("SELECT name FROM sqlite_master WHERE name GLOB 'forbidden_*'") {
      try execute("DROP TRIGGER \(name)")
    }
  }

  // MARK: Behind the worker's back

  /// Both times are Unix seconds.
  package func setTimes(ofList name: String, staleAt: Int, expiresAt: Int? = nil) throws {
    let expiry = expiresAt.map(String.init) ?? "expires_at"
    try execute(
      "UPDATE list SET stale_at = \(staleAt), expires_at = \(expiry) WHERE name = '\(name)'")
  }

  package func setEntryCountOfLists(to count: Int) throws {
    try execute("UPDATE list SET entry_count = \(count)")
  }

  package func setScores(to score: Int) throws {
    try execute("UPDATE entry_content SET score = \(score)")
  }

  package func makeListsDue() throws {
    try execute("UPDATE list SET due_at = 0 WHERE due_at NOTNULL")
  }

  package func forgetArrivals() throws {
    try execute("DELETE FROM arrival")
  }

  package func attributeListsToEarlierRelease() throws {
    try execute("UPDATE setting SET value = '0.9' WHERE key = 'release'")
  }

  package func attributeFeedsToEarlierDecoder() throws {
    try execute("UPDATE source_state SET value = '1'")
  }

  package func misreadEntries() throws {
    try execute("UPDATE entry_content SET url = 'misread', checksum = 0")
  }

  package func damageBodies() throws {
    try execute("UPDATE body SET data = 'damaged'")
  }

  package func setLength(ofList name: String, to length: Int) throws {
    try execute(
      "UPDATE run SET last_position = \(length) WHERE list = (SELECT key FROM list WHERE name = '\(name)')"
    )
  }

  package func damageLists() throws {
    try execute("DROP TABLE listing")
  }

  /// As the step to format 3 leaves the lists.
  package func markAsJustUpgraded() throws {
    try execute(
      """
      UPDATE list SET built_from = NULL, may_have_backlog = 1;
      DELETE FROM evaluation;
      UPDATE list_response SET is_current = 0;
      REPLACE INTO setting VALUES ('filters_outdated', 1)
      """)
  }

  /// As if an earlier release had not picked an entry.
  package func takeOff(filter: String, entry id: String) throws {
    let db = try Connection(path: sandbox.database, .readWrite)
    let rows: SQL = """
      list = (SELECT key FROM list WHERE name = \(filter))
        AND entry = (SELECT key FROM entry_content WHERE id = \(id))
      """
    try db.run("UPDATE listing SET entry = -entry WHERE \(rows)")
    try db.run("DELETE FROM arrival WHERE \(rows)")
  }

  package func damageSearchIndex() throws {
    try execute("DELETE FROM entry_search_data WHERE id > 10")
  }

  /// As while the index is being made anew.
  package func moveEntriesToBacklogOfIndex() throws {
    try execute(
      """
      INSERT INTO entry_search (entry_search) VALUES ('delete-all');
      INSERT INTO unindexed SELECT key, 1 FROM entry_state
      """)
  }

  package func mergeSearchIndex(times: Int) throws {
    let round = """
      INSERT INTO entry_search (rowid, title) VALUES (0, 'a');
      INSERT INTO entry_search (entry_search, rowid, title) VALUES ('delete', 0, 'a');
      INSERT INTO entry_search (entry_search) VALUES ('optimize');
      """
    try execute("BEGIN; \(String(repeating: round, count: times)) COMMIT")
  }

  private func number(_ query: SQL) throws -> Int {
    try Connection(path: sandbox.database, .readOnly).int(query) ?? 0
  }

  private func execute(_ script: String) throws {
    let noteForReaders = "UPDATE setting SET value = value + 1 WHERE key = 'changes'"
    try Connection(path: sandbox.database, .readWrite).execute(
      script: "\(script); \(noteForReaders)")
  }
}

extension PrivateTables.Write {
  fileprivate var event: String {
    switch self {
    case .newEntry(let pattern): "INSERT ON entry_content WHEN new.text LIKE '\(pattern)'"
    case .changeOfEntry: "UPDATE ON entry_content"
    case .timesOfAnyEntry: "UPDATE ON entry_state"
    case .timesOfListedEntry:
      "UPDATE ON entry_state WHEN old.key IN (SELECT entry FROM listing WHERE slot > 0)"
    case .deletionOfEntry(let count): "DELETE ON entry_content WHEN old.key > \(count)"
    case .changeOfComment: "UPDATE ON comment"
    case .deletionOfComment: "DELETE ON comment"
    case .newList: "INSERT ON list"
    case .stateOfList: "UPDATE ON list"
    case .newPlaceOnList: "INSERT ON listing"
    case .deletionOfTopOfList: "DELETE ON listing WHEN old.slot = 1"
    case .stateOfFilter: "UPDATE OF whole_until ON list"
    case .newArticle: "INSERT ON article"
    case .newBody: "INSERT ON body"
    case .changeOfResponse: "UPDATE ON response"
    case .deletionOfResponse: "DELETE ON response"
    }
  }
}

extension Sandbox {
  package var tables: PrivateTables { PrivateTables(sandbox: self) }
}
