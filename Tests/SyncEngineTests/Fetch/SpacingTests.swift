import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

/// `hosts` and rate limits. The rig's clock skips the waits.
struct SpacingTests {
  private final class Visits: Sendable {
    let all = Mutex([(path: String, second: Int)]())
  }

  let rig: Rig
  private let visits = Visits()
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    rig.origin.route("/*") { Reply(#"[{"id": "\#($0.query["page"] ?? "1")"}]"#) }
    rig.origin.interceptor.withLock { [visits, clock = rig.clock, start = rig.clock.now] in
      $0 = { request in
        let second = Int(clock.now.since(start).seconds.rounded())
        visits.all.withLock { $0.append((request.path, second)) }
        return nil
      }
    }
  }

  /// Those since the last call, as in `/a 10`.
  private func takeVisits() -> [String] {
    visits.all.withLock { exchange(&$0, with: []) }.map { "\($0.path) \($0.second)" }
  }

  private func configure(_ names: String, interval: String?, _ keys: JSON = [:]) throws {
    let sources = names.words.map { JSON.Member($0, sandbox.api($0, keys)) }
    let hosts: JSON = interval.map { ["127.0.0.1": ["interval": $0] as JSON] } ?? [:]
    try sandbox.configure(.object(sources), hosts: hosts)
  }

  private func serve(_ path: String, status: Int = 200, _ headers: [String: String]) {
    rig.origin.route(path) { request in
      Reply(#"[{"id": "\#(request.query["page"] ?? "1")"}]"#, status: status, headers: headers)
    }
  }

  @Test func aRunFromCronServesOneListInTurnAndStarvesNone() async throws {
    try configure("a b c", interval: "1m", ["every": "10s"])
    for _ in 1...4 {
      let report = try await rig.cron()
      #expect(report.complaints == "" && report.outcomes.count == 1)
      #expect(try await rig.cron(after: .seconds(5)).outcomes.isEmpty)
      rig.advance(.seconds(55))
    }
    #expect(takeVisits() == ["/a 0", "/b 60", "/c 120", "/a 180"])
    #expect(try rig.cache.lists().allSatisfy { $0.lastError == nil })
  }

  @Test func aRunByHandSaysWhatIsPutOffAndTheScheduleThenServesIt() async throws {
    try configure("a b c", interval: nil, ["every": "1d"])
    try await rig.once()
    try configure("a b c", interval: "1m", ["every": "1d"])
    _ = takeVisits()
    #expect(try await rig.once().complaints.hasPrefix("b, c: put off until "))
    for _ in 1...3 { try await rig.cron(after: .minutes(1)) }
    #expect(takeVisits() == ["/a 0", "/b 60", "/c 120"])
  }

  @Test func theListThatHasWaitedLongestGoesFirstAlsoByHand() async throws {
    try configure("a b c", interval: "1m")
    for _ in 1...3 {
      try await rig.once()
      rig.advance(.minutes(1))
    }
    #expect(takeVisits() == ["/a 0", "/b 60", "/c 120"])
  }

  @Test func aListThatHasBegunWaitsForItsRedirectAndItsPages() async throws {
    rig.origin.route("/a") { request in
      request.query["page"] == nil
        ? Reply("", status: 302, headers: ["Location": "/moved"]) : Reply(#"[{"id": 2}]"#)
    }
    try configure("a", interval: "5m", ["page_param": "page", "pages": 2])
    #expect(try await rig.cron().complaints == "")
    #expect(takeVisits() == ["/a 0", "/moved 300", "/a 600"])
  }

  @Test func aRequestWithNothingToDoNeedsNoTurn() async throws {
    try configure("a", interval: "10m")
    try await rig.once()
    #expect(try await rig.ask(.more("a")).map { $0.error == nil } == true)
  }

  @Test func clearDoesNotGiveATurnBack() async throws {
    try configure("a", interval: "1h")
    try await rig.once()
    try await rig.pruner.clear([])
    #expect(try await rig.once().complaints.contains("put off"))
    #expect(takeVisits() == ["/a 0"])
  }

  @Test func aSpentLimitMovesTheTurnAndFailsNobody() async throws {
    serve("/a", ["X-Ratelimit-Remaining": "0.0", "X-Ratelimit-Reset": "200"])
    try configure("a b", interval: "1m")
    for _ in 0...3 {
      #expect(try await rig.cron().complaints == "")
      rig.advance(.minutes(1))
    }
    #expect(takeVisits() == ["/a 0", "/b 200"])
  }

  @Test(arguments: [
    (403, ["Retry-After": "3600"]),
    (403, ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "3600"]),
    (200, ["RateLimit-Remaining": "0", "RateLimit-Reset": "3600"]),
  ])
  func aRateLimitPausesTheHostUntilItsEnd(status: Int, headers: [String: String]) async throws {
    serve("/a", status: status, headers)
    try configure("a", interval: nil)
    #expect(try await rig.once().complaints.isEmpty == (status == 200))
    try configure("b", interval: nil)
    rig.advance(.minutes(59))
    #expect(try await rig.once().complaints.contains("as the server asked"))
    #expect(try await rig.cron(after: .minutes(3)).complaints == "")
    #expect(takeVisits() == ["/a 0", "/b 3720"])
  }

  @Test(arguments: [(2, ["1", "2", "3"]), (600, nil)] as [(Int, [String]?)])
  func aListWaitsOnlyForANearResetOfItsOwn(reset: Int, ids: [String]?) async throws {
    serve("/a", ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "\(reset)"])
    try configure("a", interval: nil, ["page_param": "page", "pages": 3])
    try await rig.once()
    #expect(try rig.ids("a") == ids)
    #expect(takeVisits() == (ids == nil ? ["/a 0"] : ["/a 0", "/a 2", "/a 4"]))
  }

  @Test func a429WithNoTimeFailsOnlyItsOwnListAndKeepsTheLine() async throws {
    serve("/a", status: 429, [:])
    try configure("a b c", interval: "40s")
    #expect(try await rig.cron().complaints.hasPrefix("a: HTTP 429"))
    #expect(try await rig.once().complaints.contains("paused until"))
    rig.advance(.seconds(40))
    for _ in 1...2 {
      #expect(try await rig.cron().complaints == "")
      rig.advance(.seconds(40))
    }
    #expect(takeVisits() == ["/a 0", "/b 60", "/c 100"])
  }

  @Test func listsInLineWaitOutEachOthersLimits() async throws {
    serve("/*", ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "3"])
    try configure("a b c d", interval: "1s")
    #expect(try await rig.cron().complaints == "")
    #expect(takeVisits().map { $0.words[0] }.sorted() == ["/a", "/b", "/c", "/d"])
  }

  @Test(arguments: [true, false])
  func requestsThatAreQueuedWaitForTheirJobsOwnReset(isSpaced: Bool) async throws {
    serve("/*", ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "2"])
    try sandbox.configure(
      ["u": sandbox.urls("/a", "/b", "/c", keys: ["connections": isSpaced ? 6 : 1])],
      hosts: isSpaced ? ["127.0.0.1": ["interval": "1s"] as JSON] : [:])
    #expect(try await rig.once().complaints == "")
    #expect(try takeVisits().count == 3 && rig.ids("u")?.count == 3)
  }

  @Test func thePageAfterTheLastMayUseUpTheLimit() async throws {
    rig.origin.route("/a") { request in
      let headers = ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"]
      return Reply(
        #"[{"id": 1}]"#, status: request.query["page"] == nil ? 200 : 404, headers: headers)
    }
    try configure("a", interval: nil, ["page_param": "page", "pages": 3])
    #expect(try await rig.once().complaints == "")
  }

  @Test func anImageThatGetsNoTurnIsLogged() async throws {
    sandbox.offer("a", [item("1", ["image_url": "/1.png"])])
    try configure("a", interval: "1m", ["images": true])
    #expect(try await rig.cron().complaints == "")
    #expect(rig.messages.contains { $0.contains("1.png: put off") } && rig.warnings == [])
  }

  @Test func aPauseThatAnImageHasEarnedHoldsBackOnlyImages() async throws {
    sandbox.offer("a", [item("1", ["image_url": "/1.png"])])
    serve("/1.png", status: 429, ["Retry-After": "3600"])
    try configure("a", interval: nil, ["images": true])
    try await rig.once()
    sandbox.offer("a", [item("2", ["image_url": "/2.png"])])
    #expect(try await rig.once().complaints == "")
    #expect(takeVisits() == ["/a 0", "/1.png 0", "/a 0"])
  }
}
