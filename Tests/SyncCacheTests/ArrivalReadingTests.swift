import FoundationEssentials
import SyncCache
import SyncCore
import SyncTestSupport
import Testing

/// The library's side of arrivals and filters.
@Suite(.timeLimit(.minutes(2)))
struct ArrivalReadingTests {
  let sandbox: Sandbox
  let cache: CacheReader

  init() throws {
    sandbox = try Sandbox()
    cache = try CacheReader(path: sandbox.database)
    try sandbox.configure([
      "a": sandbox.api("a"), "b": sandbox.api("b"), "f": filter(from: "a", "b"),
    ])
    sandbox.offer("b", "")
  }

  private func show(_ ids: String, at name: String = "a") async throws {
    sandbox.offer(name, ids)
    #expect(try await sandbox.run("syncworker", "once").code == 0)
  }

  @Test func theSequenceWaitsForTheCacheAndOutlastsIt() async throws {
    var batches = cache.followArrivals(on: "f", after: nil).makeAsyncIterator()
    try await show("")
    #expect(try await batches.next()?.arrivals == [])
    try await show("1 2")
    #expect(try await batches.next()?.arrivals.map(\.entry.id) == ["1", "2"])
    try await show("2 1")
    try await show("3 2")
    #expect(try await batches.next()?.arrivals.map(\.entry.id) == ["3"])
    try FileManager.default.removeItem(atPath: Path.folder(of: sandbox.database))
    try await show("4")
    #expect(try await batches.next()?.arrivals.map(\.entry.id) == ["4"])
  }

  @Test func theSequenceEndsWithItsTask() async throws {
    let task = Task { [cache] in
      try await cache.followArrivals(on: "f", after: nil).reduce(0) { count, _ in count + 1 }
    }
    task.cancel()
    #expect(try await task.value == 0)
  }

  @Test func aCursorCanBeSavedAsTextOrThroughCodable() async throws {
    try await show("1")
    let cursor = try #require(try cache.arrivals(on: "f", after: nil)).cursor
    #expect(ArrivalCursor("\(cursor)\r\n") == cursor && ArrivalCursor("12") == .init(after: 12))
    #expect(
      try JSONDecoder().decode(ArrivalCursor.self, from: JSONEncoder().encode(cursor)) == cursor)
    #expect(
      ["", "x", "1@a b", "9@a,5-4", "9@a,1-3,2-4", "9@a,8-10", "99999999999999999999"].compactMap {
        ArrivalCursor($0)
      } == [])
    #expect(try cache.arrivals(on: "f", after: ArrivalCursor(after: .max))?.arrivals == [])
    #expect(try cache.arrivals(on: "nothing", after: cursor) == nil)
  }

  @Test func anEditShowsOnAFilterAndAmongArrivals() async throws {
    try await show("1")
    let entry = try #require(try cache.list("a")?.entries.first)
    try await cache.edit(entry) {
      $0.score = 42
    } during: {
    }
    #expect(try cache.list("f")?.entries.first?.score == 42)
    #expect(try cache.arrivals(on: "f", after: nil)?.arrivals.first?.entry.score == 42)
  }

  @Test func anotherSourcesEntryWithTheSameIDIsNewOnAPage() async throws {
    try await show("1")
    var changes = cache.changes(since: try #require(try cache.list("f"))).makeAsyncIterator()
    try await show("1", at: "b")
    #expect(try await changes.next()?.newEntryCount == 1)
  }

  @Test func anEntryEncodesAsTheCommandsPrintItAndDecodesItsDetails() async throws {
    struct Details: Decodable, Equatable {
      let bigNumber: UInt64
      let tags: [String?]
    }
    let details: JSON = [
      "big_number": JSON.number("18446744073709551615"), "tags": ["é", nil], "ratio": 0.5,
      "flags": ["on": true] as JSON, "published_at": 1_700_000_000,
    ]
    sandbox.offer("a", [item("1", details)])
    try await sandbox.run("syncworker", "once")
    let entry = try #require(try cache.list("a")?.entries.first)
    let printed = try await sandbox.run("sh", "-c", "syncquery search 1 --json | jq -cS '.[0]'")
    try sandbox.write(String(utf8: JSONEncoder().encode(entry)), to: "encoded")
    #expect(try await sandbox.run("jq", "-cS", ".", "encoded").output == printed.output)
    #expect(printed.json["published_at"].int == 1_700_000_000)
    #expect(try String(utf8: JSONEncoder().encode(entry)).contains("18446744073709551615"))

    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    #expect(try entry.decodeDetails(using: decoder) == Details(bigNumber: .max, tags: ["é", nil]))
    #expect(throws: DecodingError.self) { try entry.decodeDetails(as: Details.self) }
  }
}
