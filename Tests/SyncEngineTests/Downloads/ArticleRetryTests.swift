import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

struct ArticleRetryTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  var origin: Origin { rig.origin }

  init() async throws { rig = try await Rig() }

  @Test func troubleThatMayPassIsRetriedWithBackoff() async throws {
    sandbox.link("page")
    origin.route("/a/page", reply: Reply("", status: 502))
    try sandbox.configureBlog()
    var minutes: [Int] = []
    for minute in 0..<10 {
      #expect(try await rig.cron(after: .minutes(1)).failures.isEmpty)
      if !rig.paths(under: "/a/").isEmpty { minutes.append(minute) }
    }
    #expect(minutes == [0, 1, 3, 7])
    origin.route("/a/page", nil)
    try await rig.once()
    #expect(try sandbox.savedArticles() == ["page"])
  }

  @Test func neitherARetryNorANewConfigWaitsForTheListsRefresh() async throws {
    sandbox.link("first second")
    origin.route("/a/second", reply: Reply("", status: 502))
    try sandbox.configureBlog(["articles": 1, "every": "1d"])
    try await rig.cron()
    rig.paths()
    try sandbox.configureBlog(["articles": 2, "every": "1d"])
    try await rig.cron()
    try await rig.cron(after: .minutes(1))
    #expect(rig.paths() == ["/a/second"])
    origin.route("/a/second", nil)
    try await rig.cron(after: .minutes(5))
    #expect(try rig.paths() == ["/a/second"] && sandbox.savedArticles().count == 2)
    #expect(try await rig.cron(after: .minutes(5)).articleLines == [])
  }

  @Test(arguments: [("/a/page", 503), ("/a/page", 429), ("/robots.txt", 429)])
  func aShortRetryAfterIsNoReasonNotToBackOff(path: String, status: Int) async throws {
    sandbox.link("page")
    origin.route(path, reply: Reply("", status: status, headers: ["Retry-After": "1"]))
    try sandbox.configureBlog()
    var minutes: [Int] = []
    for minute in 0..<10 {
      try await rig.cron(after: .minutes(1))
      if rig.paths().contains(path) { minutes.append(minute) }
    }
    #expect(minutes == [0, 1, 3, 7])
  }

  @Test func entriesThatShareALinkShareItsFailure() async throws {
    sandbox.offer("blog", (1...10).map { item("\($0)", ["url": "/a/page"]) })
    origin.route("/a/page", reply: Reply("", status: 502))
    try sandbox.configureBlog()
    for _ in 1...2 { try await rig.cron(after: .minutes(1)) }
    #expect(origin.requests("/a/page").count == 2)
  }

  @Test func listsThatLinkToPartsOfOnePageShareItsRequest() async throws {
    sandbox.link("page")
    let names = ["w", "x", "y", "z"]
    for name in names { sandbox.offer(name, [item(name, ["url": "/a/page#\(name)"])]) }
    try sandbox.configure(.object(names.map { JSON.Member($0, sandbox.api($0, ["articles": 1])) }))
    try await rig.once()
    #expect(try origin.requests("/a/page").count == 1 && sandbox.tables.count(.articles) == 4)
  }

  @Test func beingHeldBackIsNoFailure() async throws {
    sandbox.link("first")
    origin.route("/a/first", reply: Reply("", status: 429, headers: ["Retry-After": "600"]))
    try sandbox.configureBlog()
    try await rig.once()
    sandbox.link("second")
    origin.route("/a/second", reply: Reply("", status: 502))
    for _ in 0..<5 { try await rig.once() }
    #expect(origin.requests("/a/second").isEmpty)
    try await rig.cron(after: .minutes(11))
    try await rig.cron(after: .minutes(1))
    #expect(origin.requests("/a/second").count == 2)
  }

  @Test func aNewFilterDoesNotHideWhatElseTheConfigWants() async throws {
    sandbox.link("first second")
    sandbox.offer("other", [item("1", ["url": "/a/picked"])])
    let other = sandbox.api("other")
    try sandbox.configure(["blog": sandbox.api("blog", ["articles": 1]), "other": other])
    try await rig.cron()
    try sandbox.configure([
      "blog": sandbox.api("blog", ["articles": 2]), "other": other,
      "pick": filter(from: "other", keys: ["articles": 1]),
    ])
    try await rig.cron()
    #expect(try sandbox.savedArticles() == ["first", "picked", "second"])
  }

  @Test func aChangedFilterGetsItsArticlesThoughPruningHasRebuiltIt() async throws {
    sandbox.link("first second")
    func configure(picking clause: String) throws {
      let pick = filter(from: "blog", keys: ["articles": 5, "where": clause])
      try sandbox.configure(["blog": sandbox.api("blog"), "pick": pick])
    }
    try configure(picking: "id = '1'")
    try await rig.cron()
    try configure(picking: "id = '2'")
    _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: false)
    try await rig.cron()
    #expect(try sandbox.savedArticles() == ["first", "second"])
  }

  @Test func whatHasComeWhileArticlesWereOffIsFetchedWhenTheyAreOnAgain() async throws {
    sandbox.link("first")
    try sandbox.configureBlog()
    try await rig.cron()
    sandbox.link("first second")
    try sandbox.configureBlog(["articles": 0])
    try await rig.once()
    try sandbox.configureBlog()
    try await rig.cron()
    #expect(try sandbox.savedArticles() == ["first", "second"])
  }

  @Test func whatCouldNotBeWrittenIsFetchedByTheNextRun() async throws {
    sandbox.link("page")
    try sandbox.configureBlog(["every": "1d"])
    try sandbox.tables.forbid(.newArticle)
    try await rig.cron()
    #expect(try sandbox.savedArticles() == [])
    try sandbox.tables.allowAll()
    try await rig.cron()
    #expect(try sandbox.savedArticles() == ["page"])
  }

  @Test func aListWhosePagesAreSlowHoldsUpNoOthersRetry() async throws {
    let slow = try Origin(address: "127.0.0.2")
    defer { slow.close() }
    slow.route("/a/slow", reply: .stall)
    sandbox.offer("other", [item("1", ["url": slow.url + "/a/slow"])])
    sandbox.link("page")
    origin.route("/a/page", reply: Reply("", status: 502))
    let keys: JSON = ["articles": 1, "every": "1d", "allow_private_hosts": true]
    try sandbox.configure(["blog": sandbox.api("blog", keys), "other": sandbox.api("other", keys)])
    let worker = try await rig.makeWorker()
    _ = try await worker.startCycle(.due)
    try await eventually { try rig.detail("1")?.articleError != nil }
    origin.route("/a/page", nil)
    rig.advance(.minutes(6))
    _ = try await worker.startCycle(.due)
    try await eventually { try sandbox.savedArticles() == ["page"] }
    #expect(try rig.detail("1", of: "other")?.articleError == nil)
    await worker.stop()
  }
}
