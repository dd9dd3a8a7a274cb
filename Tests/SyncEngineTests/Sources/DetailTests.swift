import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// A JSON source with `each`: which details it asks for, and what becomes of those that fail.
struct DetailTests {
  let rig: Rig
  var origin: Origin { rig.origin }

  init() async throws {
    rig = try await Rig()
    origin.route("/d/*") { Reply(#"{"title": "\#($0.path)"}"#).conditional(on: $0) }
  }

  private func configure(_ keys: JSON = [:], limits: JSON = [:]) throws {
    let base: JSON = ["each": "/d/{/id}"]
    try rig.sandbox.configure(
      ["a": rig.sandbox.source("json", "/a", base.merging(keys))], limits: limits)
  }

  /// Each request since the last call, with its status.
  private func asked() -> [String] {
    origin.takeRequests().map { "\($0.path) \($0.status)" }.sorted()
  }

  @discardableResult
  private func cron() async throws -> Report { try await rig.cron(after: .hours(1)) }

  @Test func onlyWhatIsNewOrHasChangedIsAskedForUnlessByHand() async throws {
    origin.serve("/a", #"[{"id": 1, "v": 1}, {"id": 2, "v": 1, "title": "short"}]"#)
    try configure()
    try await cron()
    #expect(asked() == ["/a 200", "/d/1 200", "/d/2 200"])
    try await cron()
    #expect(asked() == ["/a 304"])

    origin.serve("/a", #"[{"id": 3}, {"id": 1, "v": 2}, {"id": 2, "v": 1, "title": "short"}]"#)
    try await cron()
    #expect(asked() == ["/a 200", "/d/1 304", "/d/3 200"])
    #expect(try rig.titles("a") == ["/d/3", "/d/1", "/d/2"])
    #expect(try rig.entries("a")?.map(\.details) == ["{}", #"{"v":2}"#, #"{"v":1}"#])
    try await cron()
    #expect(asked() == ["/a 304"])

    origin.serve("/d/2", #"{"title": "edited"}"#)
    try await rig.once()
    #expect(asked() == ["/a 304", "/d/1 304", "/d/2 200", "/d/3 304"])
    #expect(try rig.titles("a") == ["/d/3", "/d/1", "edited"])
  }

  @Test func anUnchangedListOutlastsItsMaxAgeAndNeedsNoSavedResponses() async throws {
    origin.serve("/a", (1...5).map { ["id": $0] as JSON }.json.text)
    try configure(["max_age": "3h"], limits: ["max_responses": 0])
    for _ in 1...8 { try await cron() }
    #expect(origin.requests("/d/").count == 5)
    #expect(try rig.titles("a")?.count == 5)
  }

  @Test func aChangedItemIsAskedForWhateverItsDetailsHavePromised() async throws {
    try configure()
    for version in ["1", "2"] {
      origin.serve("/a", #"[{"id": 1, "v": \#(version)}]"#)
      origin.serve(
        "/d/1", #"{"title": "\#(version)"}"#, headers: ["Cache-Control": "max-age=86400"])
      try await cron()
      #expect(try rig.titles("a") == [version])
    }
  }

  @Test func bareIDsAreAskedForEachTimeAndAFailingOneKeepsItsEntry() async throws {
    origin.serve("/a", #"[1, "b/c"]"#)
    try configure(["each": "/d/{}"])
    try await cron()
    let revision = try rig.summary("a")?.revision
    origin.takeRequests()
    try await cron()
    #expect(asked() == ["/a 304", "/d/1 304", "/d/b%2Fc 304"])
    #expect(try rig.summary("a")?.revision == revision)

    origin.route("/d/1", reply: Reply("", status: 404))
    origin.serve("/d/b%2Fc", #"{"id": 9, "title": "new"}"#)
    #expect(try await cron().complaints.contains("/d/1: HTTP 404"))
    #expect(try rig.titles("a") == ["/d/1", "new"] && rig.ids("a") == ["1", "b/c"])
  }

  @Test func aNewItemWaitsForItsDetailsUnlessTheyAreRefused() async throws {
    origin.serve("/a", #"[{"id": 1}, {"id": 2, "title": "two"}, {"id": 3, "title": "three"}]"#)
    origin.route("/d/2", reply: Reply("", status: 500))
    origin.route("/d/3", reply: Reply("", status: 404))
    try configure()
    #expect(try await cron().complaints.contains("2 of 3 failed"))
    #expect(try rig.titles("a") == ["/d/1", "three"])

    origin.route("/d/2", nil)
    origin.serve("/a", #"[{"id": 1}, {"id": 2, "title": "two"}, {"id": 3, "title": "drei"}]"#)
    try await cron()
    #expect(try rig.titles("a") == ["/d/1", "/d/2", "drei"])

    origin.route("/d/3", nil)
    origin.takeRequests()
    #expect(try await cron().complaints == "")
    #expect(try asked() == ["/a 304", "/d/3 200"] && rig.titles("a")?.last == "/d/3")
  }

  @Test func aRateLimitLeavesTheRestForTheNextRefresh() async throws {
    origin.serve("/a", (1...4).map { ["id": $0] as JSON }.json.text)
    origin.route("/d/3", reply: Reply("", status: 429))
    try configure(["connections": 1])
    try await cron()
    #expect(try rig.ids("a") == ["1", "2"] && !asked().contains("/d/4 200"))
    origin.route("/d/3", nil)
    try await cron()
    #expect(asked() == ["/a 304", "/d/3 200", "/d/4 200"])
  }

  @Test(arguments: [(Reply.hangUp, true), (Reply("", status: 500), false)])
  func onlyAnOriginThatDoesNotAnswerIsGivenUp(reply: Reply, isGivenUp: Bool) async throws {
    origin.serve("/a", (1...100).map { ["id": $0] as JSON }.json.text)
    origin.route("/d/*", reply: reply)
    try configure()
    #expect(try await cron().complaints.contains("100 of 100 failed"))
    #expect(origin.requests("/d/100").isEmpty == isGivenUp)
  }

  @Test func aListOfWhichNothingCanBeHadIsNotStored() async throws {
    origin.serve("/a", #"[{"id": 1}, {"id": 2}]"#)
    origin.route("/d/*", reply: Reply("<p>Back soon"))
    try configure()
    #expect(try await cron().complaints.contains("2 of 2 failed"))
    #expect(try rig.ids("a") == nil)
  }

  @Test func anItemWithoutDetailsFollowsItsListUnderAnyConfig() async throws {
    origin.route("/d/1", reply: Reply("", status: 404))
    for (title, keys) in [("a", ["each": JSON.null]), ("b", [:]), ("c", ["pages": 2])]
      as [(String, JSON)]
    {
      origin.serve("/a", #"[{"id": 1, "title": "\#(title)"}]"#)
      try configure(keys)
      try await cron()
      #expect(try rig.titles("a") == [title])
    }
  }

  @Test func aRefreshByHandBringsSharedDetailsToAllPages() async throws {
    try configure(["each": "/u/{/by}", "next": "/next", "items": "/items", "pages": 2])
    origin.serve("/b", #"{"items": [{"id": 2, "by": "x"}]}"#)
    for version in ["1", "2"] {
      origin.serve("/a", #"{"items": [{"id": 1, "by": "x", "v": \#(version)}], "next": "/b"}"#)
      origin.serve("/u/x", #"{"title": "\#(version)"}"#)
      try await cron()
    }
    try await rig.once()
    #expect(try rig.titles("a") == ["2", "2"])
  }

  @Test func anIDThatLooksRandomIsNoSecretButATokenInTheTemplateIs() async throws {
    let (id, token) = ("3f2a9c1e-7b44-4d1a-9e0c-52a8f6d3b7c9", "Zk8Qp3Xv7Lm2Rt9Wy4Bn6Hc1")
    origin.serve("/a", #"[{"id": "\#(id)"}]"#)
    origin.route("/d/*", reply: Reply(#"{"url": "page"}"#))
    try configure(["each": "/d/{/id}/"])
    try await cron()
    #expect(try rig.entries("a")?.first?.url == "\(origin.url)/d/\(id)/page")
    try configure(["each": "/d/\(token)/{/id}"])
    #expect(try await cron().complaints == "")
    #expect(try await !rig.sandbox.stores(token))
  }

  @Test func anIDMayComeFromTheDetailsButNeverGivesWayToThem() async throws {
    origin.serve("/u", #"{"id": 7, "title": "Ann"}"#)
    origin.serve("/v", #"{"id": 8, "title": "Bob"}"#)
    origin.serve("/a", #"[{"id": 1, "at": "/u"}, {"id": 2, "at": "/u"}, {"at": "/v"}]"#)
    try configure(["each": "{/at}"])
    try await cron()
    #expect(try rig.ids("a") == ["1", "2", "8"] && asked() == ["/a 200", "/u 200", "/v 200"])

    origin.serve("/a", #"[{"at": "/v"}]"#)
    try await cron()
    #expect(try rig.ids("a") == ["8"] && asked() == ["/a 200"])
    try configure(["each": "{/at}", "next_after": "after"])
    #expect(try await cron().complaints.contains("needs ids in the list"))
  }

  @Test func anIDMayBeMadeOfAnItemAndTheDetailsThatItShares() async throws {
    origin.serve("/a", #"[{"order": 1, "product": 7}, {"order": 2, "product": 7}]"#)
    origin.serve("/d/7", #"{"sku": "x"}"#)
    try configure(["each": "/d/{/product}", "fields": ["id": "{/order}-{/sku}"] as JSON])
    try await cron()
    #expect(try rig.ids("a") == ["1-x", "2-x"])
  }

  @Test func failingDetailsDoNotUndoMore() async throws {
    origin.route("/a") { Reply(#"[{"id": \#($0.query["page"] ?? "1")}, {"id": 0}]"#) }
    origin.route("/d/0", reply: Reply("", status: 404))
    try configure(["page_param": "page", "every": "5m"])
    try await cron()
    try await rig.ask(.more("a"))
    for _ in 1...3 { try await rig.cron(after: .minutes(8)) }
    #expect(try rig.ids("a") == ["1", "0", "2"])
  }

  @Test func pagesAndMoreKeepWhatIsKnownOfEarlierItems() async throws {
    origin.route("/a") { request in
      let page = request.query["page"].flatMap { Int($0) } ?? 1
      return Reply(#"[{"id": \#(page)}, {"id": \#(page + 1)}]"#).conditional(on: request)
    }
    try configure(["page_param": "page", "pages": 2])
    try await cron()
    try await rig.ask(.more("a"))
    #expect(try rig.titles("a") == ["/d/1", "/d/2", "/d/3", "/d/4"])
    try await cron()
    #expect(origin.requests("/d/").count == 4)
  }

  @Test func secretsAndPrivateAddressesGoByTheRulesOfANextPage() async throws {
    let (sameHost, otherHost) = (try Origin(), try Origin(address: "127.0.0.2"))
    defer { for server in [sameHost, otherHost] { server.close() } }
    sameHost.serve("/x", #"{"url": "page"}"#)
    let links = ["/d/1", sameHost.url + "/x", otherHost.url + "/x"]
    origin.serve("/a", zip(1..., links).map { ["id": $0, "at": $1] as JSON }.json.text)
    try configure([
      "url": origin.url + "/a?api_key=the-secret", "each": "{/at}",
      "headers": ["X-Key": "the-header"] as JSON,
    ])
    #expect(try await cron().complaints.contains("private address"))
    let own = try #require(origin.requests("/d/").first)
    let foreign = try #require(sameHost.requests().first)
    #expect(own.query["api_key"] == "the-secret" && own.headers["x-key"] == "the-header")
    #expect(
      foreign.query.isEmpty && foreign.headers["x-key"] == nil && otherHost.requests().isEmpty)
    #expect(try rig.entries("a")?[1].url == sameHost.url + "/page")
    #expect(try await !rig.sandbox.stores("the-secret"))
  }

  @Test func aKeyInTheTemplateIsASecret() async throws {
    origin.serve("/a", #"[{"id": 1}, {"id": 2}]"#)
    origin.route("/d/2") { Reply("no: \($0.query["token"] ?? "")", status: 403) }
    try configure(["each": "/d/{/id}?token=the-secret"])
    #expect(try await cron().complaints.contains("no: REDACTED"))
    #expect(try await !rig.sandbox.stores("the-secret"))
  }

  @Test func mistakesAreLookedForInTheItemsWithTheirDetails() async throws {
    origin.serve("/a", #"[{"id": 1}, {"id": ".."}]"#)
    try configure(["fields": ["title": "/title", "text": "/titel"] as JSON])
    try await rig.once()
    #expect(
      rig.warnings == [
        "a: each gives no URL for 1 of 2 items",
        #"a: fields.text: "/titel" matches nothing in any item; did you mean "/title"?"#,
      ])
    #expect(asked() == ["/a 200", "/d/1 200"])
  }

  @Test func detailsThatCannotFitAreNotAllFetched() async throws {
    origin.serve("/a", (1...200).map { ["id": $0] as JSON }.json.text)
    origin.route("/d/*", reply: Reply(#"{"text": "\#(String(repeating: "a ", count: 100_000))"}"#))
    try configure(limits: ["max_size": "2MB"])
    #expect(try await cron().complaints.contains("max_size"))
    #expect(origin.requests("/d/").count < 30)
  }
}
