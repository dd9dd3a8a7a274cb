import CSyncSQLite
import SyncCore
import SyncFakeOrigin
import SyncSQLite
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncEngine

/// What is done in a cache of some thousand entries follows the change or the answer. It is counted,
/// not timed.
struct LargeCacheTests {
  private static let count = 3000

  private let rig: Rig
  private var items = (1...count).map {
    item("i\($0)", ["url": "https://example.com/\($0)", "published_at": 1_700_000_000 - $0])
  }

  init() async throws {
    rig = try await Rig()
    rig.sandbox.offer("a", items)
    try rig.sandbox.configure([
      "a": rig.sandbox.api("a", ["keep": "1d", "images": true]), "all": filter(from: "a"),
      "hn": rig.sandbox.hackerNews(["lists": "top"]),
    ])
    try await rig.once()
  }

  @Test(arguments: [0, 1500, count]) mutating func aNewItemWritesFewRowsWhereverItIs(index: Int)
    async throws
  {
    items.insert(item("new", ["published_at": 1_700_000_000 - index]), at: index)
    items.remove(at: 700)
    rig.sandbox.offer("a", items)
    try rig.tables.beginCountingWrites()
    try await rig.cron(after: .hours(1))
    #expect(try rig.ids("a") == items.compactMap { $0["id"].string })
    #expect(try rig.ids("all")?.count == Self.count + 1)
    #expect(try (1...100).contains(rig.tables.count(.writesOfRows)))
  }

  @Test(arguments: [
    "entries WHERE id = 'i7'", "entries WHERE source = 'a' ORDER BY published_at DESC LIMIT 5",
    "entries ORDER BY published_at DESC LIMIT 5", "arrivals ORDER BY seq DESC LIMIT 5",
    "list_entries WHERE list = 'all' ORDER BY position LIMIT 5",
    "list_entries WHERE list = 'all' ORDER BY position DESC LIMIT 5",
    "list_entries WHERE list = 'all' AND position BETWEEN 2000 AND 2004",
    "list_entries WHERE source = 'a' AND id = 'i7'", "hn_stories ORDER BY score DESC LIMIT 5",
    "hn_stories WHERE list = 'hn/top' ORDER BY position",
  ])
  func anObviousQueryLooksAtFewEntries(query: String) throws {
    var (db, statement): (OpaquePointer?, OpaquePointer?)
    sqlite3_open_v2(rig.database, &db, SQLITE_OPEN_READONLY, nil)
    defer { sqlite3_close_v2(db) }
    sqlite3_prepare_v2(db, "SELECT * FROM \(query)", -1, &statement, nil)
    defer { sqlite3_finalize(statement) }
    var rowCount = 0
    while sqlite3_step(statement) == SQLITE_ROW { rowCount += 1 }
    let steps = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0)
    #expect(rowCount > 0 && steps < 3 * Self.count)
  }

  @Test mutating func anImageGoesWithinAnHourOfItsEntry() async throws {
    rig.origin.serve("/a.gif", "GIF89a")
    rig.sandbox.offer("a", [item("i", ["image_url": "/a.gif"])] + items)
    try await rig.once()
    #expect(try rig.tables.count(.images) == 1)
    rig.sandbox.offer("a", [item("i")] + items)
    try await rig.once()
    rig.advance(.hours(1))
    try await rig.pruner.prune()
    #expect(try rig.tables.count(.images) == 0)
  }

  @Test func aListThatIsLoadedAgainWhileHalfSweptHasAllOfItsPositions() async throws {
    let worker = try await rig.makeWorker()
    let list = try rig.config().lists(named: "a")
    try await rig.store.write { [now = rig.clock.now] tables in
      try tables.lists.reset(tables.lists.state(of: "a").key)
      try tables.listings.sweep(tables.listings.placesOnClosedLists(at: now).prefix(100), at: now)
    }
    _ = try await worker.finish(worker.startCycle(.lists(list)))
    #expect(try rig.sandbox.sql("SELECT id FROM list_entries WHERE list = 'a'").count == Self.count)
  }

  @Test(arguments: [-5, 1 << 60, Int.max])
  mutating func anAbsurdLengthIsDamageAndNoCrash(length: Int) async throws {
    try rig.tables.setLength(ofList: "all", to: length)
    rig.sandbox.offer("a", [item("new")] + items)
    try await rig.once()
    #expect(try rig.ids("all")?.count == Self.count + 1)
  }

  @Test func clearingLeavesASmallFileWithTheUsersOwnTables() async throws {
    let db = try Connection(path: rig.database, .readWrite)
    try db.execute(script: "CREATE TABLE notes AS SELECT 'mine' AS note")
    try await rig.pruner.clear([])
    #expect(try rig.sandbox.sql("SELECT note FROM notes") == ["mine"])
    #expect(try rig.tables.count(.entries) == 0 && rig.store.layout.bytes < 700_000)
    try await rig.once()
    #expect(try rig.cache.status()?.entries.total == Self.count + 30)
    #expect(try rig.tables.brokenRules() == [])
  }
}
