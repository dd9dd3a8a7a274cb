import FoundationEssentials
import SyncCore
import SyncEngine
import SyncSQLite
import SyncTestSupport
import Testing

@testable import SyncCache
@testable import SyncStore

/// `Formats/N.sql` is a dump of a database of the released format N, and `Formats/N.json` has what
/// its views showed. Neither ever changes; the release of a format adds a pair.
struct FormatTests {
  private static let releasedFormats = [1, 2]

  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: releasedFormats) func aDatabaseOfEachFormatOpensWhole(format: Int) async throws {
    let db = try load(format)
    try await upgrade(oldPath)
    let views = try #require(JSON(text: try fixture("\(format).json"))?.members)
    #expect(views.count >= 11)
    for view in views {
      let expected = try #require(view.value.array)
      let columns = try #require(expected.first?.members?.map(\.key))
      let rows = try rows(of: view.key, columns: columns, in: db)
      #expect(rows.sorted() == expected.map(\.text).sorted(), "\(view.key)")
    }
    // Format 2 also has an article with the word.
    let found = try CacheReader(path: oldPath).search("sqlite").map(\.source)
    #expect(found == (format == 1 ? ["hn"] : ["hn", "blog"]))
  }

  @Test(arguments: releasedFormats) func anUpgradedFileHasTheSchemaOfANewOne(format: Int)
    async throws
  {
    let db = try load(format)
    try await upgrade(oldPath)
    try await upgrade(sandbox.database)
    if try db.exists("SELECT 1 FROM articles") {
      try Connection(path: sandbox.database, .readWrite).execute(script: Schema.indexesForArticles)
    }
    let schema: SQL = """
      SELECT name || ': ' || coalesce(sql, '') FROM sqlite_master
      WHERE name NOT GLOB 'entry_search_*' ORDER BY name
      """
    #expect(try db.texts(schema) == sandbox.sql(schema))
    let merging: SQL = "SELECT k || v FROM entry_search_config WHERE k GLOB '*merge' ORDER BY k"
    #expect(try db.texts(merging) == sandbox.sql(merging))
    #expect(Migration.steps.count + 1 == CacheLayout.format)
  }

  @Test(arguments: releasedFormats) func aUsersOwnObjectsOutlastTheUpgrade(format: Int) async throws
  {
    let db = try load(format)
    try db.execute(script: #"CREATE VIEW "my ""top""" AS SELECT title FROM hn_stories"#)
    try db.execute(
      script: """
        CREATE TABLE seen (id, title);
        CREATE UNIQUE INDEX seen_once ON seen (id);
        CREATE TRIGGER naming AFTER INSERT ON seen BEGIN
          UPDATE seen SET title = (SELECT title FROM hn_stories WHERE id = new.id);
        END
        """)
    let before = try db.texts(#"SELECT title FROM "my ""top""""#)
    try await upgrade(oldPath)
    #expect(try !before.isEmpty && db.texts(#"SELECT title FROM "my ""top""""#) == before)
    try db.run("INSERT OR IGNORE INTO seen (id) VALUES (1), (1)")
    #expect(try db.ints("SELECT title NOTNULL FROM seen") == [1])
  }

  @Test func anImageThatWasGoneUnderFormat1IsNotAskedForAgain() async throws {
    let db = try load(1)
    let url = "https://example.com/gone.png"
    try db.run("UPDATE entry SET image_url = \(url) WHERE key = (SELECT min(key) FROM entry)")
    try db.run("INSERT INTO pause VALUES (\(" \(url) "), 'gone', 'j', 1, 9e9, 1, 'HTTP 410')")
    try await upgrade(oldPath)
    #expect(try DownloadTable(db: db).failure(of: url, as: .image)?.remedy == .request)
  }

  @Test(arguments: [false, true])
  func aThreadThatWasOutgrownBeforeTheUpgradeIsBehind(isOutgrown: Bool) async throws {
    let db = try load(1)
    try db.run("UPDATE thread SET truncated = 0")
    try db.run(
      """
      UPDATE entry SET comment_count = \(isOutgrown ? 50 : 0)
        + (SELECT count(*) FROM comment WHERE comment.entry = entry.key)
      """)
    try await upgrade(oldPath)
    #expect(
      try CacheReader(path: oldPath).entry(source: "hn", id: "1")?.isThreadBehind == isOutgrown)
  }

  @Test func theCommentsOfFormat1AreFound() async throws {
    _ = try load(1)
    try await upgrade(oldPath)
    #expect(try CacheReader(path: oldPath).search("good year").map(\.id) == ["1"])
  }

  @Test func aListThatALaterPageHadStoppedIsDueAfterTheUpgrade() async throws {
    let db = try load(1)
    try db.run("UPDATE list SET due_at = 9e9, last_error = 'HTTP 410 Gone; stopped: remove it'")
    try await upgrade(oldPath)
    let due: SQL =
      "SELECT DISTINCT type FROM list JOIN source ON source.name = source WHERE due_at = 0"
    #expect(try db.texts(due) == ["json"])
  }

  @Test func aURLThatWasGoneForGoodIsAskedAgainAfterADay() async throws {
    let db = try load(2)
    try db.execute(
      script: """
        INSERT INTO pause VALUES (' https://example.com/feed ', 'gone', 'blog', 1000, 9e9, 1, 'HTTP 410');
        UPDATE list_state SET due_at = 9e9, attempted_at = 1000, last_error = 'HTTP 410 Gone; stopped: remove it'
        WHERE name = 'blog'
        """)
    try await upgrade(oldPath)
    #expect(try db.ints("SELECT until FROM pause") == [87_400])
    #expect(try db.ints("SELECT due_at FROM list WHERE name = 'blog'") == [87_400])
  }

  @Test(arguments: [1, 2]) func whatWasStoredIsFoundByThePresentWords(format: Int) async throws {
    let db = try load(format)
    let table = format == 1 ? "entry" : "entry_content"
    try db.execute(
      script: "UPDATE \(table) SET title = 'C++ 東京の図書館' WHERE source = 'hn' AND id = '1'")
    try await upgrade(oldPath)
    let cache = try CacheReader(path: oldPath)
    #expect(try ["c++", "図書館", "図館"].map { try cache.search($0).map(\.id) } == [["1"], ["1"], []])
  }

  @Test func aLongTextOfFormat1LeavesNoWordsBehind() async throws {
    let db = try load(1)
    let text = "alpha \(String(repeating: "b ", count: 600_000)) omega"
    let key = try #require(try db.int("SELECT min(key) FROM entry WHERE title NOTNULL"))
    try db.run(
      """
      INSERT INTO entry_search (entry_search, rowid, title, author, text)
      SELECT 'delete', key, title, author, text FROM entry WHERE key = \(key)
      """)
    try db.run("UPDATE entry SET text = \(text) WHERE key = \(key)")
    try db.run(
      """
      INSERT INTO entry_search (rowid, title, author, text)
      SELECT key, title, author, text FROM entry WHERE key = \(key)
      """)

    try await upgrade(oldPath)
    #expect(try db.int("SELECT rowid FROM entry_search('alpha')") == key)
    try SearchIndex.prepare(db)
    try EntryTable(db: db).delete([key])
    #expect(try !db.exists("SELECT 1 FROM entry_search('alpha OR omega')"))
  }

  @Test(arguments: [(2, "syncworker once"), (99, "rebuild")])
  func aReaderOfAnotherFormatSaysWhatToDo(format: Int, remedy: String) async throws {
    try load(2).execute(script: "PRAGMA user_version = \(format)")
    let cache = try CacheReader(path: oldPath)
    let error = #expect(throws: CacheError.self) { try cache.lists() }
    #expect(error?.code == .unreadable && error?.description.contains(remedy) == true)
    guard format < CacheLayout.format else { return }
    try await upgrade(oldPath)
    #expect(try !cache.lists().isEmpty)
  }

  @Test func whatAnUpgradedCacheHasOnItsListsHasArrived() async throws {
    let db = try load(1)
    let before = Int(Date().timeIntervalSince1970) * 1_000_000
    try await upgrade(oldPath)
    let listed = try db.texts("SELECT list || id FROM list_entries")
    #expect(!listed.isEmpty)
    #expect(try db.texts("SELECT list || id FROM arrivals").sorted() == listed.sorted())
    #expect(
      try db.ints("SELECT DISTINCT seq FROM arrivals WHERE seq > \(before)").count == listed.count)
    let stored = try db.rows("SELECT source, id, identity FROM entry JOIN entry_state USING (key)")
    {
      try EntryTable.identity(of: $0["id"], in: $0["source"]) == $0["identity"]
    }
    #expect(stored.allSatisfy { $0 })
  }

  @Test func aTokenInAStoredURLLeavesTheFilesAndItsEntryStays() async throws {
    let token = "9f2c41d7e8b34a60b5c1d2e3f4a59687"
    let db = try load(2)
    let old = try #require(try db.text("SELECT id FROM entry WHERE kind = 'url'"))
    let url = "https://example.com/\(token)/rates"
    try db.run("UPDATE entry_content SET id = \(url), url = \(url) WHERE id = \(old)")
    try db.run(
      """
      UPDATE response SET url = \(url), name = source || '/ ' || \(url) || ' '
      WHERE url = \(old) AND role = 'pinned'
      """)
    try db.run("UPDATE list_state SET last_error = \(url + ": HTTP 500")")
    let arrivals = try db.ints("SELECT seq FROM arrivals ORDER BY seq")
    try await upgrade(oldPath)
    #expect(try CacheReader(path: oldPath).response(for: url) != nil)
    #expect(try db.ints("SELECT seq FROM arrivals ORDER BY seq") == arrivals)
    #expect(try await sandbox.run("grep", "-rqF", token, ".").code == 1)
  }

  @Test func aTokenLeavesTheIDOfAPostThatGoesByItsLink() async throws {
    let folder = "https://example.com/9f2c41d7e8b34a60b5c1d2e3f4a59687/"
    let db = try load(2)
    let key = try #require(
      try db.int("SELECT key FROM entry_content JOIN listing ON entry = key WHERE kind = 'post'"))
    try db.run("UPDATE entry_content SET id = \(folder + "ash") WHERE key = \(key)")
    try db.run(
      """
      UPDATE receipt_line SET name = \("feed/ \(folder)feed ")
      WHERE list IN (SELECT list FROM listing WHERE entry = \(key))
      """)
    try await upgrade(oldPath)
    let id = try db.text("SELECT id FROM entry WHERE key = \(key)")
    #expect(id == "https://example.com/REDACTED/ash")
  }

  @Test func upgradedPostsAreKnownByTheirListAndTheirWords() async throws {
    let db = try load(2)
    try await upgrade(oldPath)
    let posts: SQL = """
      SELECT substr(id, 1, length(id_prefix)) IS id_prefix AND post_checksum NOTNULL
      FROM entry_content JOIN entry_state AS state USING (key)
        LEFT JOIN list ON list.key = home
      WHERE kind = 'post'
      """
    #expect(try Set(db.ints(posts)) == [1])
  }

  @Test func failedDownloadsKeepTheirReasonsAndTheirWaits() async throws {
    let db = try load(2)
    let page = try #require(try db.text("SELECT url FROM articles"))
    try db.run(
      "UPDATE article SET error = 'HTTP 502', remedy = 'retry', retry_at = 77 WHERE url = \(page)")
    try db.run(
      """
      INSERT INTO pause VALUES
        (' https://example.com/a.png  image', 'backoff', 'j', 1, 88, 3, 'HTTP 404'),
        (' https://example.com/b.png  link', 'asked', 'j', 1, 99, 1, 'HTTP 503')
      """)
    try await upgrade(oldPath)
    let downloads = DownloadTable(db: db)
    let article = try downloads.failure(of: page, as: .article)
    #expect(article?.error == "HTTP 502" && article?.retryTime?.unixSeconds == 77)
    let image = try downloads.failure(of: "https://example.com/a.png", as: .image)
    #expect(image?.failures == 3 && image?.retryTime?.unixSeconds == 88)
    #expect(try db.ints("SELECT until FROM pause WHERE scope GLOB '*.png*'") == [99])
    #expect(try !db.exists("SELECT 1 FROM articles WHERE url = \(page)"))
  }

  @Test func anEntrysIdentityNeverChanges() {
    #expect(EntryTable.identity(of: "8863", in: "hn") == -4_182_797_994_252_409_281)
  }

  private var oldPath: String { sandbox.folder + "/old.db" }

  private func fixture(_ name: String) throws -> String {
    String(utf8: try File.read(userFile: "\(Path.folder(of: #filePath))/Formats/\(name)"))
  }

  private func load(_ format: Int) throws -> Connection {
    let db = try Connection(path: oldPath, .readWrite)
    try db.execute(script: try fixture("\(format).sql"))
    return db
  }

  private func upgrade(_ path: String) async throws {
    _ = try await Store(StoreLocation(path: path), log: Log(from: .error) { _, _ in })
  }

  /// Each row as a JSON object.
  private func rows(of view: String, columns: [String], in db: Connection) throws -> [String] {
    let members = columns.map { "'\($0)', iif(typeof(\($0)) = 'blob', hex(\($0)), \($0))" }
    try db.execute(
      script: """
        DROP TABLE IF EXISTS temp.shown;
        CREATE TEMP TABLE shown AS
          SELECT json_object(\(members.joined(separator: ", "))) AS object FROM \(view)
        """)
    return try db.texts("SELECT object FROM shown").compactMap { JSON(text: $0)?.text }
  }
}
