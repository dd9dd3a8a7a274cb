import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncSQLite
import SyncStore
import SyncTestSupport
import Testing

struct PruningTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  @Test func theLeastRecentlyUsedGoAndAReadKeepsAnEntryAlive() async throws {
    try sandbox.configure(
      ["hn": sandbox.hackerNews(["lists": "top", "page_size": 3])],
      limits: ["max_entries": 4, "max_responses": 2])
    for start in [1, 4, 7] {
      if start == 7 { _ = try rig.cache.entry(source: "hn", id: "2") }
      rig.cache.reportReads()
      sandbox.rank(start..<start + 3)
      try await rig.cron(after: .minutes(5))
    }
    #expect(try rig.ids() == (7...9).ids)
    #expect(try sandbox.sql("SELECT id FROM entries ORDER BY id") == [2, 4, 5, 6, 7, 8, 9].ids)
    #expect(try rig.cache.status()?.responses.total == 2)
  }

  @Test func sizeTakesImagesFirstAndListsLastAndWhole() async throws {
    let filler = String(repeating: "x", count: 300_000)
    rig.origin.serve("/items", #"[{"id": 1, "image_url": "/a.gif"}]"#)
    rig.origin.serve("/a.gif", "GIF89a" + filler)
    rig.origin.serve("/big", filler)
    let sources: JSON = [
      "api": sandbox.urls("/big"), "photos": sandbox.source("json", "/items", ["images": true]),
    ]
    for (limit, images, lists) in [(2_000_000, 1, 2), (850_000, 0, 2), (550_000, 0, 1)] {
      try sandbox.configure(sources, limits: ["max_size": limit])
      try await rig.cron(after: .seconds(1))
      #expect(try sandbox.sql("SELECT url FROM images").count == images)
      #expect(try rig.cache.lists().count(where: \.isReadable) == lists)
      #expect(rig.store.layout.bytes <= limit)
    }
    #expect(try rig.summary("api")?.lastError?.contains("max_size") == true)
  }

  @Test func aListThatLeavesTheConfigLeavesTheViewsAndSearch() async throws {
    sandbox.change(item: 1, ["title": "Zebrafish"])
    try await rig.once()
    #expect(try rig.cache.search("zebrafish").count == 1)
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": "new"])])
    try await rig.cron()
    #expect(try rig.cache.lists().map(\.name) == ["hn/new"])
    #expect(try rig.cache.search("zebrafish").isEmpty)
    try sandbox.tables.checkSearchIndex()
  }

  @Test func theSearchIndexShrinksWithItsEntries() async throws {
    rig.origin.serve(
      "/items",
      (0..<3000).map { ["id": $0, "text": Digester(salt: "").digest("\($0)")] as JSON }.json.text)
    try sandbox.configure(["items": sandbox.source("json", "/items")])
    // Each of the nine indexes of a large cache keeps a page.
    let empty = try await rig.store.read { try $0.space.usedBytes() } + 9 * 8192
    try await rig.once()
    rig.advance(.days(7))
    try await rig.pruner.prune()
    // The memory of arrivals outlasts the entries.
    try sandbox.tables.forgetArrivals()
    #expect(try await rig.store.read { try $0.space.usedBytes() } <= empty + 16384)
  }

  @Test func aLowerMaxAgeAppliesToWhatIsStored() async throws {
    try await rig.once()
    rig.origin.route("/*", reply: Reply("down", status: 500))
    try sandbox.configure(["hn": sandbox.hackerNews(["max_age": "1h"])])
    try await rig.cron(after: .hours(1))
    #expect(try sandbox.sql("SELECT id FROM entries UNION ALL SELECT url FROM responses") == [])
  }

  @Test func aRunWithNothingDueWritesNothing() async throws {
    try await rig.once()
    let observer = try Connection(path: rig.database, .readOnly)
    let version = try observer.number("PRAGMA data_version")
    try await rig.cron(after: .seconds(10))
    #expect(try observer.number("PRAGMA data_version") == version)
  }

  @Test func aHeldTransactionIsReportedOnceAndTheLogShrinksAfterwards() async throws {
    try await rig.once()
    let holder = try Child(
      [
        "python3", "-c",
        "import sqlite3,sys,time; c=sqlite3.connect(f'file:{sys.argv[1]}?mode=ro',uri=True); c.execute('BEGIN'); c.execute('SELECT * FROM lists').fetchall(); print('held',flush=True); time.sleep(99)",
        rig.database,
      ],
      in: sandbox)
    try await eventually { holder.output.contains("held") }
    try sandbox.configure(["api": sandbox.urls("/big")])
    for letter in ["a", "b", "c"] {
      rig.origin.serve("/big", String(repeating: letter, count: 3_000_000))
      try await rig.once()
    }
    #expect(rig.warnings.count { $0.contains("holding a transaction") } == 1)
    holder.signal(9)
    try await holder.finish()
    try await rig.cron()
    #expect(1...100_000 ~= Path.size(rig.store.layout.wal))
  }
}
