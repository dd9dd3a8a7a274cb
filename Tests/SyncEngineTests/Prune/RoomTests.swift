import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncStore
import SyncTestSupport
import Testing

/// More lists than fit within `max_size`.
struct RoomTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func loadedLists() throws -> [String] {
    try rig.cache.lists().filter(\.isReadable).map(\.name)
  }

  private func sufficientSize(in message: String) throws -> String {
    try #require(message.parts(";").last).words.prefix(2).joined()
  }

  @Test func theSameListsStayOutAreNotAskedForAndReturnAtTheSizeThatIsNamed() async throws {
    let feeds = try sandbox.feeds(20, posts: 10, size: 6000)
    try sandbox.configure(["s": feeds], limits: ["max_size": "2MB"])
    let failures = try await rig.once().failures
    let kept = try loadedLists()
    #expect(failures.count == 1 && (6...15).contains(kept.count) && kept.contains("s/latest"))
    #expect(try sandbox.sql("SELECT url FROM responses") == [])
    #expect(rig.store.layout.bytes <= 2_000_000)
    rig.statuses()

    #expect(try await rig.cron(after: .hours(3)).complaints == "")
    #expect(try await rig.once().failures.count == 1)
    #expect(rig.statuses() == Array(repeating: 304, count: 2 * (kept.count - 1)))
    #expect(try loadedLists() == kept)

    let size = try sufficientSize(in: #require(failures.first).description)
    try sandbox.configure(["s": feeds], limits: ["max_size": size])
    #expect(try await rig.cron().complaints == "")
    #expect(try rig.cache.status()?.isHealthy == true)
  }

  @Test func aLowerLimitTakesBodiesFirstAndThenTheLargestListsOutOfLatestToo() async throws {
    sandbox.publish("large", posts: 1...20, size: 20_000)
    sandbox.publish("small", posts: 1...5, size: 2000)
    let feeds = try sandbox.subscriptions(["large", "small"])
    try sandbox.configure(["s": feeds])
    try await rig.once()
    try sandbox.configure(["s": feeds], limits: ["max_size": rig.store.layout.bytes - 100_000])
    try await rig.pruner.prune(force: true)
    try sandbox.configure(["s": feeds], limits: ["max_size": "700KB"])
    #expect(try await rig.cron().complaints.hasPrefix("s/large: left out"))
    #expect(try rig.ids("s/latest")?.count == 5)
    #expect(try rig.summary("s/large")?.lastError?.contains("would do") == true)
    #expect(try rig.cache.search("largeword1").isEmpty)
    #expect(rig.store.layout.bytes <= 700_000)
    try sandbox.tables.checkSearchIndex()
  }

  @Test(arguments: ["prune", "cron"])
  func latestIsFilledUpFromTheListsThatStay(command: String) async throws {
    sandbox.publish("large", posts: 1...100, size: 5000)
    sandbox.publish("small", posts: 1...100)
    let feeds = try sandbox.subscriptions(["large", "small"])
    try sandbox.configure(["s": feeds])
    try await rig.once()
    try sandbox.configure(["s": feeds], limits: ["max_size": "700KB"])
    if command == "cron" {
      try await rig.cron()
    } else {
      _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: false)
    }
    #expect(try loadedLists() == ["s/small", "s/latest"])
    #expect(try rig.ids("s/latest")?.count == 100)
  }

  @Test func latestOutlastsAFeedThatLeavesTheConfig() async throws {
    for name in ["a", "b", "c"] { sandbox.publish(name, posts: 1...2) }
    try sandbox.configure(["s": sandbox.subscriptions(["a", "b", "c"])])
    try await rig.once()
    try sandbox.configure(["s": sandbox.subscriptions(["a", "b"])])
    _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: false)
    #expect(try rig.ids("s/latest")?.count == 4)
    #expect(try rig.cache.status()?.isHealthy == true)
  }

  @Test func theReasonForBeingLeftOutFollowsTheLimit() async throws {
    sandbox.publish("huge", posts: 1...40, size: 20_000)
    let feeds = try sandbox.subscriptions(["huge"])
    try sandbox.configure(["s": feeds], limits: ["max_size": "1MB"])
    try await rig.once()
    try sandbox.configure(["s": feeds], limits: ["max_size": "900KB"])
    #expect(try await rig.cron().complaints.contains("(900 KB)"))
    #expect(try await rig.cron().complaints == "")
    try sandbox.configure(["s": feeds], limits: ["max_size": "50MB"])
    _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: false)
    let list = try #require(try rig.summary("s/huge"))
    #expect(list.lastError == nil)
    #expect(try #require(list.nextRefreshAt) <= rig.clock.now)
  }

  @Test func aListThatCanNeverFitTakesNothingWithItAndIsTriedAgainAfterMaxAge() async throws {
    sandbox.publish("huge", posts: 1...40, size: 20_000)
    sandbox.publish("small", posts: 1...5)
    try sandbox.configure(
      ["s": sandbox.subscriptions(["huge", "small"])], limits: ["max_size": "1MB"])
    try await rig.once()
    #expect(try loadedLists() == ["s/small", "s/latest"])
    #expect(try sandbox.tables.urlsOfResponses().count == 1)
    sandbox.publish("huge", posts: 1...2)
    for day in 1...7 {
      try await rig.cron(after: .days(1))
      #expect(try loadedLists().contains("s/huge") == (day == 7))
    }
  }

  @Test func aLargeListGivesWayToManySmallOnes() async throws {
    sandbox.publish("large", posts: 1...24, size: 20_000)
    try sandbox.configure(["s": sandbox.subscriptions(["large"])], limits: ["max_size": "2.1MB"])
    #expect(try await rig.once().complaints == "")
    let names = (1...6).map { "small\($0)" }
    for name in names { sandbox.publish(name, posts: 1...10, size: 5000) }
    try sandbox.configure(
      ["s": sandbox.subscriptions(["large"] + names)], limits: ["max_size": "2.1MB"])
    #expect(try await rig.cron().complaints.hasPrefix("s/large: left out"))
    #expect(try loadedLists().count == names.count + 1)
  }

  /// A body of 4,200 bytes takes a whole page.
  @Test(arguments: [(12, 600_000), (300, 4200), (1500, 4200)])
  func bodiesThatAreTheProductGoWholeAndAreCountedToTheirEnd(count: Int, size: Int) async throws {
    rig.origin.route("/*", reply: Reply(String(repeating: "x", count: size)))
    let urls: JSON = ["type": "urls", "urls": (1...count).map { "\(rig.origin.url)/\($0)" }]
    try sandbox.configure(["u": urls], limits: ["max_size": "2.5MB"])
    let complaint = try await rig.once().complaints
    #expect(try sandbox.sql("SELECT url FROM responses") == [])
    rig.statuses()
    try await rig.cron(after: .hours(1))
    #expect(rig.statuses() == [])
    try sandbox.configure(["u": urls], limits: ["max_size": sufficientSize(in: complaint)])
    #expect(try await rig.cron().complaints == "")
    #expect(try sandbox.sql("SELECT url FROM responses").count == count)
  }

  @Test func theSourcesSizesAddUpToTheFile() async throws {
    try sandbox.configure([
      "s": sandbox.feeds(4, posts: 20, size: 5000), "hn": sandbox.hackerNews(["threads": 1]),
    ])
    try await rig.once()
    let sizes = try #require(try rig.cache.status()?.bytesBySource)
    let used = try await rig.store.read { try $0.space.usedBytes() }
    #expect(abs(sizes.values.reduce(Footprint.emptyBytes, +) - used) < used / 20)
    #expect(try #require(sizes["s"]) > #require(sizes["hn"]) * 10)
  }
}
