import Glibc
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct PolitenessTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    try sandbox.configure(["api": sandbox.urls("/a", "/b", keys: ["connections": 1])])
    rig.origin.serve("/b", "b")
  }

  private func paths() -> [String] { rig.origin.takeRequests().map(\.path) }

  @Test(arguments: [(429, ["/a"]), (503, ["/a", "/b", "/b"])])
  func retryAfterPausesTheHostOrTheURLEvenAfterClear(status: Int, asked: [String]) async throws {
    rig.origin.route("/a", reply: Reply("", status: status, headers: ["Retry-After": "3600"]))
    try await rig.once()
    try await rig.pruner.clear([])
    rig.advance(.minutes(59))
    #expect(try await rig.once().complaints.contains("Retry-After"))
    #expect(paths() == asked)
    rig.origin.serve("/a", "a")
    rig.advance(.minutes(1))
    #expect(try await rig.once().complaints == "")
  }

  @Test func a429WithNoTimeHoldsBackItsOwnRunAndTheScheduleButNotALaterRunByHand() async throws {
    rig.origin.route("/a", reply: Reply("", status: 429))
    try await rig.once()
    #expect(paths() == ["/a"])
    try sandbox.configure(["api": sandbox.urls("/b")])
    try await rig.cron(after: .seconds(10))
    #expect(paths() == [])
    try await rig.once()
    #expect(paths() == ["/b"])
  }

  @Test(arguments: ["sort_key", "api_key", "turkey"])
  func aReplyThatRepeatsAParameterStaysConditional(name: String) async throws {
    let body = #"[{"id": 1, "title": "T"}]"#
    rig.origin.route("/items") { request in
      guard request.headers["if-none-match"] != "by-published_at" else {
        return Reply("", status: 304)
      }
      return Reply(
        #"{"order": "published_at", "items": \#(body)}"#, headers: ["ETag": "by-published_at"])
    }
    let source = sandbox.source("json", "/items?\(name)=published_at", ["items": "/items"])
    try sandbox.configure(["api": source])
    for _ in 1...3 { #expect(try await rig.once().complaints == "") }
    #expect(rig.statuses() == [200, 304, 304])
    let saved = try sandbox.sql("SELECT etag || body FROM responses")
    #expect(saved.map { $0.contains("published_at") } == [name == "sort_key"])
  }

  @Test func aSecretThatAReplyRepeatsIsPutBackForItsDecoder() async throws {
    rig.origin.route("/items") { request in
      let page = request.query["page"] ?? "1"
      let body: JSON = ["items": [["id": page] as JSON], "next": "?page=2&token=page-secret"]
      let isAllowed = request.query["token"] == "page-secret"
      return isAllowed ? Reply(body.text).conditional(on: request) : Reply("", status: 401)
    }
    let keys: JSON = ["items": "/items", "next": "/next"]
    try sandbox.configure(["api": sandbox.source("json", "/items?token=page-secret", keys)])
    for _ in 1...2 { try await rig.once() }
    try await rig.ask(.more("api"))
    #expect(rig.statuses() == [200, 304, 200])
    #expect(try rig.ids("api") == ["1", "2"])
    #expect(try await !sandbox.stores("page-secret"))
  }

  @Test func aPauseOnAURLHoldsForAJobThatIsAlreadyRunning() async throws {
    sandbox.rank([1, 2], in: "new")
    try sandbox.configure(["hn": sandbox.hackerNews(["connections": 1, "page_size": 2])])
    rig.origin.route(
      "/v0/item/2.json", reply: Reply("", status: 503, headers: ["Retry-After": "60"]))
    try await rig.once()
    #expect(rig.origin.requests("/v0/item/2.").count == 1)
  }

  @Test func whatIsGoneIsAskedOnceADayAndByHand() async throws {
    rig.origin.route("/a", reply: Reply("", status: 410))
    for hours in [0, 20, 5] {
      #expect(try await rig.cron(after: .hours(hours)).complaints.contains("410"))
    }
    #expect(paths() == ["/a", "/b", "/b", "/a", "/b"])
    rig.origin.serve("/a", "back")
    #expect(try await rig.once().complaints == "")
    #expect(try await rig.cron(after: .hours(1)).complaints == "")
    #expect(paths() == ["/a", "/b", "/a", "/b"])
  }

  @Test func aURLThatIsGoneDoesNotStopOneThatIsDown() async throws {
    rig.origin.route("/a", reply: Reply("", status: 410))
    rig.origin.route("/b", reply: Reply("", status: 500))
    try await rig.cron()
    rig.origin.serve("/b", "b")
    try await rig.cron(after: .minutes(5))
    #expect(try rig.ids("api") == [rig.origin.url + "/b"])
  }

  @Test func maxAgePutsOffTheScheduleByADayAtMostAndNeverARunByHand() async throws {
    for path in ["/a", "/b"] {
      rig.origin.serve(path, "x", headers: ["Cache-Control": "max-age=31536000"])
    }
    try await rig.cron()
    try await rig.cron(after: .hours(23))
    #expect(rig.statuses() == [200, 200])
    #expect(try rig.summary("api")?.freshness == .fresh)
    try await rig.cron(after: .hours(1))
    try await rig.once()
    #expect(rig.statuses() == [304, 304, 304, 304])
  }

  @Test func aServerThatSays304ForEverIsEscaped() async throws {
    rig.origin.route("/a") {
      $0.headers["if-none-match"] == nil
        ? Reply("a", headers: ["ETag": "1"]) : Reply("", status: 304)
    }
    for _ in 0...7 { try await rig.cron(after: .days(1)) }
    #expect(rig.origin.requests("/a").map(\.status) == [200, 304, 304, 304, 304, 304, 304, 200])
  }

  @Test func aTagThatTheServerIgnoresGivesWayToTheDate() async throws {
    rig.origin.route("/a") { request in
      let isMatch =
        request.headers["if-none-match"] == nil
        && request.headers["if-modified-since"] == "whenever"
      return isMatch
        ? Reply("", status: 304)
        : Reply("a", headers: ["ETag": "\"1-gzip\"", "Last-Modified": "whenever"])
    }
    for _ in 1...4 { try await rig.once() }
    #expect(rig.origin.requests("/a").map(\.status) == [200, 200, 304, 304])
  }

  @Test func connectionsAreCappedAndTheAgentIsTruthful() async throws {
    let urls: JSON = [
      "type": "urls", "connections": 3, "urls": (0..<40).map { "\(rig.origin.url)/n/\($0)" },
    ]
    try sandbox.configure(["api": urls])
    rig.origin.serve("/n/*", "x")
    try await rig.once()
    #expect(Set(rig.origin.requests().map(\.socket)).count <= 3)
    #expect(
      Set(rig.origin.requests().map { $0.headers["user-agent"] }) == [
        "syncworker/\(productVersion)"
      ])
  }

  @Test func secretsStayWithTheirOriginAndOffTheDisk() async throws {
    let elsewhere = try Origin()
    defer { elsewhere.close() }
    elsewhere.serve("/c", "c")
    rig.origin.route(
      "/a", reply: Reply("", status: 302, headers: ["Location": elsewhere.url + "/c"]))
    try sandbox.configure([
      "api": sandbox.urls(
        "/a?token=query-secret", keys: ["headers": ["X-Private": "header-secret"] as JSON])
    ])
    for _ in 1...2 { try await rig.once() }
    #expect(rig.origin.requests().first?.headers["x-private"] == "header-secret")
    #expect(
      elsewhere.requests().map { [$0.headers["x-private"], String($0.status)] } == [
        [nil, "200"], [nil, "304"],
      ])
    #expect(try await !sandbox.stores("-secret"))
    #expect(try rig.cache.response(for: rig.origin.url + "/a?token=REDACTED")?.body.count == 1)
  }

  @Test(arguments: [
    ("/a", "loop"), ("file:///etc/hostname", "http or https"),
    ("http://127.0.0.2:1/", "private address"),
  ])
  func aBadRedirectIsNamed(location: String, cause: String) async throws {
    rig.origin.route("/a", reply: Reply("", status: 301, headers: ["Location": location]))
    #expect(try await rig.once().complaints.contains(cause))
    #expect(try rig.ids("api") == [rig.origin.url + "/b"])
  }

  @Test func aLoginPageDoesNotReplaceABodyAndEverySpellingHasItsRow() async throws {
    try sandbox.configure(["api": sandbox.urls("/b?x=1&y=2", "/b?y=2&x=1", "/b?key=1", "/b?key=2")])
    try await rig.once()
    rig.origin.serve("/b", "<html>", headers: ["Content-Type": "text/html"])
    #expect(try await rig.once().complaints.contains("login page"))
    #expect(
      try sandbox.sql("SELECT body FROM list_entries JOIN responses USING (url)") == [
        "b", "b", "b", "b",
      ])
  }

  @Test(arguments: [
    Reply("part", status: 206), Reply("pick", status: 300, headers: ["Location": "/a"]),
    Reply("<html>", headers: ["Content-Type": "text/html"]),
  ])
  func onlyAWholeAnswerReplacesABodyHoweverOldItIs(reply: Reply) async throws {
    try sandbox.configure(["api": sandbox.urls("/b")])
    for _ in 1...2 { try await rig.cron(after: .days(4)) }
    rig.origin.route("/b", reply: reply)
    #expect(try await rig.cron(after: .days(4)).failures.count == 1)
    #expect(try sandbox.sql("SELECT body FROM responses") == ["b"])
  }

  @Test func aBodyLastsAsLongAsItsEntry() async throws {
    rig.origin.serve("/a", "a", headers: ["Cache-Control": "max-age=86400"])
    for _ in 1...2 { try await rig.cron(after: .hours(12)) }
    rig.advance(.days(7) - .seconds(1))
    #expect(
      try rig.entries("api")?.map { try rig.cache.response(for: $0.id) != nil } == [true, true])
  }

  @Test func changedHeadersCauseARefetchAndDeleteNothing() async throws {
    rig.origin.route("/me") {
      Reply("[{\"id\": \"\($0.headers["x-user"] ?? "")\"}]", headers: ["ETag": "same"])
    }
    for user in ["ann", "bo"] {
      try sandbox.configure([
        "api": sandbox.source("json", "/me", ["headers": ["X-User": user] as JSON])
      ])
      try await rig.cron()
      #expect(try rig.ids("api") == [user])
    }
    #expect(try sandbox.sql("SELECT id FROM entries ORDER BY id") == ["ann", "bo"])
    #expect(rig.origin.requests().map { $0.headers["if-none-match"] } == [nil, nil])
  }
}
