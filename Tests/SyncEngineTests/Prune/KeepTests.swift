import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Entries that stay after they have left their lists.
struct KeepTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: JSON = [:], limits: JSON = [:]) throws {
    let source = sandbox.api("a", (["keep": "30d"] as JSON).merging(keys))
    try sandbox.configure(
      ["a": source, "f": filter(from: "a", keys: ["order_by": "id"])],
      limits: (["max_entries": 0] as JSON).merging(limits))
  }

  private func show(_ ids: String, after delay: Duration = .zero) async throws {
    rig.advance(delay)
    sandbox.offer("a", ids)
    #expect(try await rig.once().complaints == "")
  }

  private func isStored(_ id: String) throws -> Bool {
    try rig.cache.entry(source: "a", id: id) != nil
  }

  @Test func theyStayForThatLongWhateverTheLimitsSay() async throws {
    try configure()
    try await show("1 2")
    try await show("2 3", after: .days(1))
    try await show("3", after: .days(5))
    for _ in 1...4 { try await show("3", after: .days(6)) }
    #expect(try rig.ids("a") == ["3"] && rig.ids("f") == ["1", "2", "3"])
    #expect(try rig.cache.search("1").count == 1 && rig.cache.status()?.entries.limited == 0)
    #expect(
      try await rig.store.read { try $0.settings.time(.nextPruning) } ?? .distantPast
        > rig.clock.now)

    rig.advance(.days(1))
    #expect(try rig.ids("f") == ["2", "3"] && !isStored("1"), "with no worker")
    try await rig.cron()
    #expect(try sandbox.tables.entryIDs() == ["2", "3"])
  }

  @Test func oneThatComesBackAndLeavesAgainIsKeptFromThen() async throws {
    try configure(["keep": "2d"])
    for ids in ["1", "2", "1", "2", "2"] { try await show(ids, after: .days(1)) }
    #expect(try rig.ids("f") == ["1", "2"])
    try await show("2", after: .days(1))
    #expect(try rig.ids("f") == ["2"])
  }

  @Test(arguments: [false, true])
  func thoseOfAListThatHasExpiredStay(isWorkerRunning: Bool) async throws {
    try configure()
    try await show("1 2")
    sandbox.fail("a")
    for isKept in [true, true, true, false] {
      rig.advance(.days(10))
      if isWorkerRunning { try await rig.cron() }
      #expect(try rig.ids("a") == nil && isStored("1") == isKept)
      #expect(try rig.ids("f") == (isKept ? ["1", "2"] : nil))
      #expect(try rig.summary("f")?.freshness == (isKept ? .stale : .expired))
    }
  }

  @Test func soDoTheyWhenItIsLoadedAgainWithoutThem() async throws {
    try configure()
    try await show("1 2")
    try await show("2 3", after: .days(20))
    #expect(try rig.ids("f") == ["1", "2", "3"])
    try await show("2 3", after: .days(17))
    #expect(try rig.ids("f") == ["2", "3"])
  }

  @Test func aListByItsOwnNameHasNoneOfThem() async throws {
    sandbox.publish("x", posts: [1])
    try sandbox.configure([
      "s": sandbox.subscriptions(["x"], ["keep": "1d"]), "one": filter(from: "s/x"),
      "all": filter(from: "s"),
    ])
    try await rig.once()
    sandbox.publish("x", posts: [2])
    try await rig.once()
    #expect(try ["s/latest", "one", "all"].map { try rig.ids($0)?.count } == [1, 1, 2])
  }

  @Test(arguments: [("1d", "3"), ("4d", "2 3"), (nil, "3"), ("90d", "1 2 3")])
  func anotherDurationHoldsForWhatIsKept(keep: String?, ids: String) async throws {
    try configure()
    for ids in ["1", "2", "3"] { try await show(ids, after: .days(3)) }
    rig.advance(.days(2))
    try configure(["keep": keep])
    try await rig.cron()
    #expect(try rig.ids("f") == ids.words)
    #expect(try sandbox.tables.entryIDs() == ["1", "2", "3"])
    try await rig.pruner.prune(force: true)
    #expect(try sandbox.tables.entryIDs() == ids.words)
  }

  @Test(arguments: [(23, "1 2 3"), (25, "3")], ["1s", nil])
  func aShorterDurationCanBeTakenBackForADay(pause: (hours: Int, ids: String), keep: String?)
    async throws
  {
    try configure()
    for ids in ["1", "2"] { try await show(ids, after: .days(4)) }
    try configure(["keep": keep])
    try await show("3")
    try await rig.cron(after: .hours(pause.hours))
    #expect(try rig.ids("f") == ["3"])
    try configure()
    try await rig.cron()
    #expect(try rig.ids("f") == pause.ids.words)
  }

  @Test func maxSizeTakesTheOldestAndNoList() async throws {
    try configure(limits: ["max_size": "1MB"])
    for number in 10..<40 {
      rig.advance(.hours(1))
      sandbox.offer("a", [item("\(number)", ["text": String(repeating: "x", count: 40_000)])])
      #expect(try await rig.once().complaints == "")
    }
    let ids = try #require(try rig.ids("f"))
    #expect((5..<20).contains(ids.count) && ids == (40 - ids.count..<40).ids)
    #expect(rig.store.layout.bytes <= 1_000_000)
    #expect(rig.messages.contains { $0.hasPrefix(#""keep" was cut short"#) })
  }

  @Test func clearingAListDropsWhatHasLeftItAlone() async throws {
    try sandbox.configure(["s": sandbox.subscriptions(["x", "y"], ["keep": "30d"])])
    for number in 1...2 {
      for name in ["x", "y"] { sandbox.publish(name, posts: [number]) }
      try await rig.once()
    }
    try await rig.pruner.clear(["s/x"])
    #expect(try rig.cache.search("xword1").isEmpty && rig.cache.search("yword1").count == 1)
    try await rig.pruner.clear(["s"])
    #expect(try sandbox.tables.count(.entries) + sandbox.tables.count(.keptEntries) == 0)
  }

  @Test(arguments: [["New", "Y"], ["Y", "X"], ["Y"]])
  func aFeedWithAnotherTitleIsStillTheSameList(titles: [String]) async throws {
    func subscribe(_ titles: [String]) throws {
      let outlines = zip(titles, ["x", "y"]).map {
        #"<outline text="\#($0)" xmlUrl="\#(rig.origin.url)/\#($1)"/>"#
      }
      try sandbox.write("<opml>\(outlines.joined())</opml>", to: "feeds.opml")
    }
    try sandbox.configure(["s": sandbox.subscriptions(["x", "y"], ["keep": "30d"])])
    try subscribe(["X", "Y"])
    for number in 1...2 {
      for name in ["x", "y"] { sandbox.publish(name, posts: [number]) }
      try await rig.once()
    }
    let cursor = try rig.cache.arrivals(on: "s/x", after: nil)?.cursor
    rig.statuses()
    try subscribe(titles)
    #expect(try await rig.cron().complaints == "" && rig.statuses() == [])
    let names = titles.map { "s/\($0.lowercased())" }
    #expect(try rig.cache.lists().map(\.name) == names + ["s/latest"])
    #expect(try rig.entries(names[0])?.first?.text?.hasPrefix("xword2") == true)
    #expect(try rig.cache.arrivals(on: names[0], after: cursor)?.arrivals == [])
    #expect(try rig.cache.search("xword1").count == 1)
    #expect(try rig.cache.search("yword1").count == titles.count - 1)
  }

  @Test func anotherAccountKeepsThem() async throws {
    try configure(["headers": ["Authorization": "one"] as JSON])
    try await show("1")
    try await show("2")
    try configure(["headers": ["Authorization": "two"] as JSON])
    try await show("3")
    #expect(try rig.ids("f") == ["1", "2", "3"])
  }

  @Test func youTubesThirtyDaysHoldAlsoUnderANameThatAnotherSourceHad() async throws {
    let channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 2) }
    let source = sandbox.youTube(["channels": "@one", "page_size": 2, "keep": "90d"])
    sandbox.offer("a", "1")
    try sandbox.configure(["yt": sandbox.api("a", ["keep": "90d"])])
    try await rig.once()
    try sandbox.configure(["yt": source, "f": filter(from: "yt")])
    #expect(try rig.config().advice.contains { $0.contains(#""keep" ends after 30"#) })
    try await rig.once()
    rig.origin.youTube.withLock { _ = $0.addVideos(1, to: channel) }
    try await rig.cron(after: .days(5))
    rig.advance(.days(24))
    #expect(try rig.ids("f")?.count == 3)
    rig.advance(.days(1))
    #expect(try rig.ids("f")?.count == 2)
    rig.advance(.days(5))
    #expect(try rig.ids("f") == nil)
  }

  @Test func aKeptStoryThatChangesIsJudgedAgain() async throws {
    try sandbox.configure([
      "hn": sandbox.hackerNews(["lists": "top", "keep": "1d"]),
      "hot": filter(from: "hn", keys: ["where": "score > 900"]),
    ])
    for ranking in [[1], [2]] {
      sandbox.rank(ranking)
      try await rig.once()
    }
    sandbox.change(item: 1, ["score": 901])
    try await rig.ask(.entry(source: "hn", id: "1"))
    #expect(try rig.ids("hot") == ["1"])
  }

}
