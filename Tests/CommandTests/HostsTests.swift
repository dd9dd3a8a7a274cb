import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What `hosts` and a host's name mean to real processes.
struct HostsTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func theDaemonAndGetShareTheTurns() async throws {
    let names = ["a", "b", "c", "d", "e", "f"]
    for name in names + ["other"] { sandbox.offer(name, "1") }
    try sandbox.configure(
      .object(names.map { JSON.Member($0, sandbox.api($0, ["timeout": 1])) }),
      hosts: ["127.0.0.1": ["interval": "400ms"] as JSON])
    let start = ContinuousClock.now
    let daemon = try Child(["syncworker", "run"], in: sandbox)
    try await eventually { !sandbox.origin.requests().isEmpty }
    #expect(try await sandbox.run("syncworker", "get", sandbox.origin.url + "/other").code == 0)
    try await eventually { try names.allSatisfy { try sandbox.ids($0) != nil } }
    daemon.signal(15)
    #expect(try await !daemon.finish().errors.contains("error"))
    let requests = sandbox.origin.requests()
    #expect(requests.map(\.path).filter { $0 != "/other" } == names.map { "/" + $0 })
    // However slow the machine, no request can come before its turn.
    for (number, request) in requests.enumerated() {
      #expect(start.duration(to: request.arrivedAt) >= .milliseconds(399) * number)
    }
  }

  @Test func getDoesNotWaitForAPauseFromAnEarlierRun() async throws {
    sandbox.origin.route("/a", reply: Reply("", status: 429, headers: ["Retry-After": "25"]))
    try sandbox.configure([:], hosts: ["127.0.0.1": ["interval": "1ms"] as JSON])
    try await sandbox.run("syncworker", "get", sandbox.origin.url + "/a")
    let second = try await sandbox.run("syncworker", "get", sandbox.origin.url + "/a")
    #expect(second.errors.contains("paused until") && sandbox.origin.requests().count == 1)
  }

  /// The proxy is the test's origin, which answers in Reddit's place.
  @Test func redditsTokenIsKeptOffTheDiskAndIDsStayAsTheyWere() async throws {
    let url = "http://www.reddit.com/.rss?feed=made-up-token&user=ann"
    let link = "<link href='\(url.replacing("&", with: "&amp;"))'/>"
    sandbox.origin.serve(
      "http://www.reddit.com/.rss", "<feed>\(link)<entry><id>1</id></entry></feed>")
    try sandbox.write("<opml><outline text='Home' xmlUrl='\(url)'/></opml>", to: "s.opml")
    try sandbox.configure(["s": ["type": "feed", "opml": "s.opml"] as JSON])
    for _ in 1...2 {
      let result = try await sandbox.run(
        "syncworker", "once", "-v", environment: ["http_proxy": sandbox.origin.url])
      #expect(result.errors.contains("feed=REDACTED") && !result.errors.contains("made-up-token"))
    }
    #expect(sandbox.origin.requests().map(\.status) == [200, 304])
    #expect(try sandbox.ids("s/home") == [Checksum(url).hex.prefix(8) + ":1"])
    #expect(try await !sandbox.stores("made-up-token"))

  }
}
