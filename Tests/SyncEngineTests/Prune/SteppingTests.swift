import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncSQLite
import SyncTestSupport
import Testing

@testable import SyncEngine
@testable import SyncStore

/// Long work goes in steps, and the search index stays in proportion.
struct SteppingTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  @Test(arguments: ["expiry", "clear", "config"])
  func whatIsCutShortIsKeptAndTheNextPruningFinishesIt(cause: String) async throws {
    try sandbox.configure(["s": sandbox.feeds(3, posts: 1000, size: 10)])
    try await rig.once()
    try sandbox.tables.forbid(.deletionOfEntry(afterTheFirst: 2500))
    await #expect(throws: Failure.self) {
      switch cause {
      case "expiry":
        rig.advance(.days(7))
        try await rig.pruner.prune()
      case "clear":
        try await rig.pruner.clear(["s"])
      default:
        try sandbox.configure(["hn": sandbox.hackerNews()])
        try await rig.pruner.adopt(rig.config())
        rig.advance(.days(7))
        try await rig.pruner.prune()
      }
    }
    let left = try sandbox.tables.count(.entries)
    #expect((500..<1500).contains(left))
    #expect(try rig.cache.search("Post").isEmpty)
    try sandbox.tables.allowAll()
    #expect(try await rig.pruner.prune().entries == left)
    try sandbox.tables.checkSearchIndex()
  }

  @Test func aLogoutThatIsCutShortIsFinishedBeforeItsListsAreDueAgain() async throws {
    try sandbox.configure(["s": sandbox.feeds(3, posts: 2, size: 10)])
    try await rig.once()
    try sandbox.tables.forbid(.deletionOfResponse)
    await #expect(throws: Failure.self) { try await rig.pruner.clear(["s"]) }
    #expect(try await rig.store.read { try $0.lists.dueTimes() }.isEmpty)
    try sandbox.tables.allowAll()
    try await rig.pruner.prune()
    #expect(try sandbox.tables.count(.responses) + sandbox.tables.count(.entries) == 0)
    #expect(try await rig.cron().activity.downloaded == 3)
  }

  @Test func aSourceThatChangesItsTypeHidesTheListsThatItNoLongerHas() async throws {
    try sandbox.configure(["s": sandbox.feeds(1, posts: 2, size: 10)])
    try await rig.once()
    try sandbox.configure(["s": sandbox.urls("/f0")])
    #expect(try await rig.cron().complaints == "")
    #expect(try sandbox.sql("SELECT kind FROM entries") == ["url"])
  }

  @Test func aListThatIsLoadedWhileItIsHalfSweptIsWhole() async throws {
    try sandbox.configure(["s": sandbox.feeds(1, posts: 1500, size: 10)])
    try await rig.once()
    try sandbox.tables.forbid(.deletionOfTopOfList)
    await #expect(throws: Failure.self) { try await rig.pruner.clear(["s/f0"]) }
    try sandbox.tables.allowAll()
    let worker = try await rig.makeWorker()
    _ = try await worker.finish(worker.startCycle(.due))
    #expect(try rig.entries("s/f0")?.map(\.title) == (1...1500).map { "Post \($0)" })
    #expect(try sandbox.sql("SELECT id FROM entries").count == 1500)
  }

  @Test func theSearchIndexLevelsOffUnderChurn() async throws {
    try sandbox.configure(["s": sandbox.source("feed", "/a")], limits: ["max_entries": 0])
    var sizes: [Int] = []
    for round in 0..<40 {
      sandbox.publish("a", posts: round * 5..<round * 5 + 30, size: 3000)
      try await rig.once()
      sizes.append(try sandbox.tables.indexBytes())
    }
    #expect(try #require(sizes.max()) < #require(sizes.first) * 3)
    try sandbox.tables.checkSearchIndex()
  }

  @Test func anIndexThatManyMergesHaveWornOutIsMadeAnew() async throws {
    try sandbox.configure(["s": sandbox.feeds(2, posts: 30, size: 3000)])
    try await rig.once()
    try sandbox.tables.mergeSearchIndex(times: 600)
    try await rig.pruner.clear(["s/f0"])
    #expect(try await rig.store.read { try !$0.searchIndex.isWornOut })
    #expect(try rig.cache.search("f1word7").count == 1)
    try sandbox.tables.checkSearchIndex()
  }

  @Test(arguments: 1...20) func aStepTakesAtLeastOneItemAndNoMoreThanFit(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var stride = Stride()
    for _ in 0..<random.int(0...6) { stride.shorten() }
    let sizes = (0..<random.int(1...2000)).map { _ in random.int(0...random.int(0...100_000)) }
    let count = stride.count(of: sizes[...]) { $0 }
    #expect((1...stride.rows).contains(count))
    #expect(count == 1 || sizes.prefix(count).reduce(0, +) <= stride.rows * 2048)
  }
}
