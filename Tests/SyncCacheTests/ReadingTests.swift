import Glibc
import SyncCore
import SyncEngine
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncCache

struct ReadingTests {
  let rig: Rig
  var cache: CacheReader { rig.cache }

  init() async throws {
    rig = try await Rig()
    try await rig.once()
  }

  @Test func memoryServesUntilACommitOrExpiry() async throws {
    #expect(
      try ["hn/top", "hn/new", "hn/top", "hn/new"].map { try cache.list($0)?.tier } == [
        .disk, .disk, .memory, .memory,
      ])
    #expect(cache.memoryUsage.hitRate == 0.5)
    rig.sandbox.change(item: 1, ["score": 999])
    try await rig.once()
    #expect(try cache.list("hn/top")?.entries.first?.score == 999)
    rig.advance(.minutes(10))
    let page = try #require(try cache.list("hn/top"))
    #expect(page.tier == .memory && page.isStale && page.age == .minutes(10))
    #expect(try cache.entry(source: "hn", id: "1")?.isStale == true)
    rig.advance(.days(7))
    #expect(
      try cache.list("hn/top") == nil && cache.entry(source: "hn", id: "1") == nil
        && cache.search("sqlite").isEmpty)
  }

  @Test func recordingReadsEmptiesNobodysMemory() async throws {
    #expect(try cache.list("hn/top")?.tier == .disk)
    cache.reportReads()
    try await rig.cron(after: .seconds(1))
    #expect(try cache.status()?.activity.hits == 1)
    #expect(try cache.list("hn/top")?.tier == .memory)
  }

  @Test func memoryEvictsTheLeastRecentlyUsedAndCanBeEmptied() throws {
    let small = try CacheReader(path: rig.database, memory: MemoryLimits(count: 2))
    let tiers = try ["1", "2", "1", "3", "1", "2"].map {
      try small.entry(source: "hn", id: $0)?.tier
    }
    #expect(tiers == [.disk, .disk, .memory, .disk, .memory, .disk])
    small.emptyMemory()
    #expect([small.memoryUsage.count, small.memoryUsage.bytes] == [0, 0])
  }

  @Test func memoryKeepsToItsBytesAndAHundredStoriesAreSmall() async throws {
    let tiny = try CacheReader(path: rig.database, memory: MemoryLimits(bytes: 1000))
    #expect(try (0..<2).map { _ in try tiny.list("hn/top")?.tier } == [.disk, .disk])
    try rig.sandbox.configure(["hn": rig.sandbox.hackerNews(["page_size": 100])])
    try await rig.once()
    #expect(try cache.list("hn/top")?.entries.count == 100)
    #expect(10_000..<5_000_000 ~= cache.memoryUsage.bytes)
  }

  @Test(arguments: [-1, 1, Int.max]) func aWrongCountHidesNoEntry(count: Int) throws {
    let ids = try #require(try rig.ids())
    try rig.sandbox.tables.setEntryCountOfLists(to: count)
    #expect(ids.count > 1)
    #expect(try cache.list("hn/top")?.entries.map(\.id) == ids)
    #expect(try cache.list("hn/top", page: 1)?.entries.map(\.id) == ids)
  }

  @Test func pagesOutsideTheListAreHarmless() throws {
    #expect(
      try [Int.min, 0, 2, .max].map { try cache.list("hn/top", page: $0)?.entries.count } == [
        nil, nil, 0, 0,
      ])
  }

  @Test func searchIsRankedBlindToAccentsAndHasNoSyntax() async throws {
    rig.sandbox.change(item: 1, ["text": "A visit to Zürich and its zebrafish"])
    rig.sandbox.change(item: 2, ["title": "Zürich: C++ OR zebrafish"])
    try await rig.once()
    #expect(try cache.search("ZURICH zebrafish").map(\.id) == ["2", "1"])
    for words in ["c++ \"zebrafish", "zebrafish OR", "(zürich: or) ++ *"] {
      #expect(try cache.search(words).map(\.id) == ["2"])
    }
    for words in ["", "\"", "*", "\0", "title:x NEAR(", "zebra*"] {
      #expect(try cache.search(words).isEmpty)
    }
  }

  @Test func oneReaderServesManyThreadsBesideAWriter() async throws {
    let writer = Task {
      for start in 2...6 {
        rig.sandbox.rank(start..<start + 30)
        try await rig.once()
      }
    }
    let pages = try await Array(0..<400).concurrentMap(width: 8) { _ in
      try await cache.read { try $0.list("hn/top") }
    }
    try await writer.value
    for ids in pages.map({ $0?.entries.compactMap { Int($0.id) } ?? [] }) {
      #expect(ids == Array((ids.first ?? 0)..<(ids.first ?? 0) + 30))
    }
  }

  @Test func theReaderCannotWrite() {
    #expect(throws: CacheError.self) { try cache.query { try $0.run("DELETE FROM entry") } }
  }

  @Test func anOpenReaderPicksUpANewSnapshot() async throws {
    let path = rig.folder + "/copy.db"
    let copy = try CacheReader(path: path)
    #expect(try copy.list("hn/top") == nil && copy.status() == nil)
    for start in [1, 50] {
      rig.sandbox.rank(start..<start + 30)
      try await rig.once()
      try cache.writeSnapshot(to: path)
      #expect(try copy.list("hn/top")?.entries.first?.id == String(start))
    }
    #expect(!Path.exists(path + "-wal"))
  }
}
