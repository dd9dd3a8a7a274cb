import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncSQLite
import SyncTestSupport
import Testing

@testable import SyncEngine

/// What leaves the config is hidden, and ends only by time, for room or by `clear`.
struct RemovalTests {
  private static let views: [SQL] = [
    "lists", "entries", "list_entries", "arrivals", "responses", "images", "articles",
  ]

  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func subscribe(_ names: String, limits: JSON = [:], keep: String? = "30d") throws {
    try sandbox.configure(
      ["s": sandbox.subscriptions(names.words, ["keep": keep]), "all": filter(from: "s")],
      limits: limits)
  }

  /// Each feed has one post that has left it, and one that is on it.
  private func fill(keep: String? = "30d", size: Int = 300) async throws {
    try subscribe("x y", keep: keep)
    for number in 1...2 {
      for name in ["x", "y"] { sandbox.publish(name, posts: [number], size: size) }
      try await rig.once()
    }
  }

  private func rowCounts() throws -> [String] {
    try Self.views.flatMap { try sandbox.sql("SELECT count(*) FROM \($0)") }
  }

  private func storedCount(of feed: String) throws -> Int {
    try sandbox.tables.entryIDs(textLike: feed + "word%").count
  }

  @Test func aSourceIsHiddenFromEveryReaderAndComesBackWholeWithoutARequest() async throws {
    rig.origin.serve("/a.gif", "GIF89a")
    rig.origin.route("/page", reply: .page(about: "glacier"))
    sandbox.offer("a", [item("1", ["url": "/page", "image_url": "/a.gif"])])
    let sources: JSON = [
      "a": sandbox.api("a", ["articles": 1, "images": true]), "f": filter(from: "a"),
    ]
    try sandbox.configure(sources)
    try await rig.once()
    let before = try rowCounts()
    #expect(!before.contains("0"))

    try sandbox.configure([:])
    try await rig.cron()
    try await rig.pruner.prune(force: true)
    #expect(try Set(rowCounts()) == ["0"])
    #expect(try rig.found("glacier") == [] && rig.detail("1", of: "a") == nil)
    #expect(try rig.cache.image(at: rig.origin.url + "/a.gif") == nil)
    #expect(try rig.cache.status()?.bytesBySource == [:])

    rig.statuses()
    try sandbox.configure(sources)
    try await rig.cron()
    #expect(try rowCounts() == before && rig.statuses() == [])
  }

  @Test(arguments: ["30d", nil])
  func aFeedIsHiddenBeforeAnyFilterIsRebuilt(keep: String?) async throws {
    try await fill(keep: keep)
    try subscribe("y", keep: keep)
    try await rig.pruner.adopt(rig.config())
    for list in ["all", "s/latest"] {
      #expect(try rig.entries(list)?.allSatisfy { $0.text?.hasPrefix("y") == true } == true)
    }
    #expect(try rig.found("xword1") + rig.found("xword2") == [])
    #expect(try sandbox.tables.urlsOfResponses() == [rig.origin.url + "/y"])
  }

  @Test func aFeedEndsByItsOwnTimesAndLeavesNothing() async throws {
    try await fill()
    try subscribe("y")
    var counts: [Int] = []
    for days in [0, 29, 2, 7, 1] {
      try await rig.cron(after: .days(days))
      counts.append(try storedCount(of: "x"))
    }
    #expect(counts == [2, 2, 1, 0, 0])
    #expect(try sandbox.tables.count(.removedLists) == 0)
  }

  @Test(arguments: ["s/x", "s"], ["30d", nil])
  func clearFindsIt(name: String, keep: String?) async throws {
    try await fill(keep: keep)
    try name == "s" ? sandbox.configure([:]) : subscribe("y", keep: keep)
    try await rig.cron()
    try await rig.pruner.clear([name])
    #expect(try await !sandbox.stores("xword"))
    await #expect(throws: Failure.self) { try await rig.pruner.clear([name]) }
  }

  @Test func theReplyOfAFeedThatIsNotCurrentGoesWithIt() async throws {
    try await fill()
    let key = try await rig.store.read { try $0.lists.state(of: "s/x").key }
    try await rig.store.write { try $0.responses.outdate(key) }
    try subscribe("y")
    try await rig.cron()
    #expect(try sandbox.tables.urlsOfResponses() == [rig.origin.url + "/y"])
    try await rig.pruner.clear(["s/x"])
    #expect(try await !sandbox.stores("xword"))
  }

  @Test func theRepliesOfALoadThatFailedGoWithTheirList() async throws {
    rig.origin.route("/p", reply: Reply(#"[{"id": 1}]"#, headers: ["Link": #"</q>; rel="next""#]))
    sandbox.fail("q")
    sandbox.offer("a", "1")
    for names in [["a", "p"], ["a"]] {
      let urls = JSON.object(names.map { JSON.Member($0, "\(rig.origin.url)/\($0)".json) })
      try sandbox.configure(["j": ["type": "json", "urls": urls, "pages": 2] as JSON])
      try await rig.once()
      #expect(try sandbox.sql("SELECT url FROM responses").count == names.count)
    }
  }

  @Test func theWorkerSaysOnceWhatItHides() async throws {
    try await fill()
    try subscribe("y")
    for _ in 1...2 { try await rig.cron() }
    #expect(rig.messages.count { $0.hasPrefix("s/x: no longer in the config") } == 1)
  }

  @Test func whatAShorterKeepHidesGoesBeforeWhatIsKept() async throws {
    func configure(keepOfY: String?, limits: JSON = [:]) throws {
      try sandbox.configure(
        [
          "x": sandbox.source("feed", "/x", ["keep": "30d"]),
          "y": sandbox.source("feed", "/y", ["keep": keepOfY]),
        ], limits: limits)
    }
    try configure(keepOfY: "30d")
    for (x, y) in [(1, 0), (2, 1), (2, 2)] {
      sandbox.publish("x", posts: [x], size: 150_000)
      sandbox.publish("y", posts: y == 0 ? [] : [y], size: 150_000)
      try await rig.cron(after: .hours(3))
    }
    try configure(keepOfY: "30d", limits: ["max_responses": 0])
    try await rig.cron()
    let used = try await rig.store.read { try $0.space.usedBytes() }
    try configure(keepOfY: nil, limits: ["max_size": used - 50_000])
    try await rig.cron(after: .seconds(1))
    #expect(try storedCount(of: "x") == 2 && storedCount(of: "y") == 1)
  }

  @Test func itGoesFirstUnderMaxSize() async throws {
    try await fill(size: 150_000)
    let used = try await rig.store.read { try $0.space.usedBytes() }
    try subscribe("y", limits: ["max_size": used * 4 / 5])
    #expect(try await rig.cron().complaints == "")
    #expect(try storedCount(of: "x") < 2 && storedCount(of: "y") == 2)
    #expect(try sandbox.tables.urlsOfResponses() == [rig.origin.url + "/y"])
  }

  @Test(arguments: [true, false])
  func aFullCacheKeepsWhatAnEditMayStillBringBack(isRenamed: Bool) async throws {
    rig.origin.serve("/big.gif", "GIF89a" + String(repeating: "x", count: 300_000))
    sandbox.offer("a", [item("1", ["image_url": "/big.gif"])])
    func run(_ name: String, _ titles: String, keep: String, maxSize: Int) async throws {
      sandbox.serve(titles: titles, at: "/" + name)
      let feed = JSON.Member(name, sandbox.source("feed", "/" + name, ["keep": keep]))
      let sources = JSON.object([feed]).merging(["a": sandbox.api("a", ["images": true])])
      try sandbox.configure(sources, limits: ["max_size": maxSize])
      try await rig.cron(after: .hours(2))
    }
    for titles in ["ash", "box", "box"] {
      try await run("old", titles, keep: "30d", maxSize: 9_000_000)
    }
    let name = isRenamed ? "new" : "old"
    try await run(name, "box", keep: isRenamed ? "30d" : "1s", maxSize: 600_000)
    try await run(name, "box", keep: "30d", maxSize: 600_000)
    #expect(try sandbox.sql("SELECT url FROM images") == [])
    #expect(try sandbox.sql("SELECT id FROM entries WHERE id = 'ash'") == ["ash"])
  }

  @Test func aStoryThatARemovedListSharesIsKeptForTheOther() async throws {
    for (lists, top) in [(["top", "new"], 1), (["top"], 1), (["top"], 2)] {
      sandbox.rank([top])
      sandbox.rank([1, 3], in: "new")
      try sandbox.configure([
        "hn": sandbox.hackerNews(["lists": lists, "keep": "30d"]),
        "all": filter(from: "hn", keys: ["order_by": "id"]),
      ])
      try await rig.once()
    }
    try await rig.cron(after: .days(10))
    #expect(try rig.ids("all") == ["1", "2"])
    try await rig.ask(.entry(source: "hn", id: "3"))
    #expect(try rig.detail("3", of: "hn") != nil)
  }

  @Test func theBodyOfAURLComesBackThoughItsOriginIsDown() async throws {
    for name in ["a", "b"] { rig.origin.serve("/" + name, name) }
    func bodies(under source: JSON) async throws -> [String] {
      try sandbox.configure(["u": source])
      try await rig.once()
      return try sandbox.sql("SELECT body FROM responses ORDER BY url")
    }
    #expect(try await bodies(under: sandbox.urls("/a", "/b")) == ["a", "b"])
    #expect(try await bodies(under: sandbox.urls("/a")) == ["a"])
    sandbox.fail("b")
    #expect(try await bodies(under: sandbox.urls("/a", "/b")) == ["a", "b"])
    let headers: JSON = ["headers": ["Authorization": "new"] as JSON]
    #expect(try await bodies(under: sandbox.urls("/a", "/b", keys: headers)) == ["a", "b"])
    #expect(try sandbox.tables.count(.responses) == 2)
  }

  @Test func nothingIsLeftOfSourcesThatHaveComeAndGone() async throws {
    rig.origin.route("/gone*", reply: Reply("", status: 410))
    rig.origin.route("/page", reply: .page(about: "ice", with: "<img src='/gone.png' width=500>"))
    for number in 1...3 {
      sandbox.offer("a", [item("\(number)", ["url": "/page", "image_url": "/gone\(number)"])])
      try sandbox.configure([
        "a": sandbox.api("a", ["keep": "30d", "images": true, "articles": 1]),
        "dead": sandbox.source("feed", "/gone?\(number)"), "f": filter(from: "a"),
      ])
      try await rig.once()
    }
    try sandbox.configure([:])
    try await rig.cron()
    rig.advance(.days(40))
    try await rig.pruner.prune()
    #expect(try sandbox.tables.namesOfThoseWithContent() == [])
  }
}
