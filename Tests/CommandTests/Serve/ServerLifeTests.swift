import FoundationEssentials
import Glibc
import SyncCore
import SyncTestSupport
import Testing

/// How `syncquery serve` starts, follows the cache, lets people in, and stops.
struct ServerLifeTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": ["top"]])])
  }

  /// Skips the event for a list that is set up but not loaded yet, which may or may not be seen.
  private func newEntries(on stream: Client) throws -> Int? {
    while let event = try stream.nextEvent() {
      if event["revision"].int != 0 { return event["new_entries"].int }
    }
    return nil
  }

  @Test func itStartsBeforeTheWorkerAndFollowsARebuiltCache() async throws {
    let server = try await Served(in: sandbox)
    let stream = try server.stream()
    for target in ["/api/lists", "/api/lists/hn/top", "/health", "/metrics"] {
      let response = try server.ask(target)
      #expect(response.status == 503 && response.text.contains("syncworker once"))
    }
    #expect(!Path.exists(sandbox.folder + "/cache"))

    try await sandbox.run("syncworker", "once")
    #expect(try newEntries(on: stream) == 30 && server.ask("/health").status == 200)
    _ = try server.ask("/api/lists/hn/top")

    try FileManager.default.removeItem(atPath: sandbox.folder + "/cache")
    #expect(try server.ask("/api/lists/hn/top").status == 503)
    sandbox.rank([1, 2, 99])
    try await sandbox.run("syncworker", "once")
    #expect(try newEntries(on: stream) == 3)
    #expect(try server.ask("/api/lists/hn/top").json["entry_count"].int == 3)
  }

  @Test func aDamagedCacheIsAnErrorUntilItIsRebuilt() async throws {
    try await sandbox.run("syncworker", "once")
    try await sandbox.run(
      "sh", "-c", "rm cache/cache.db*-wal cache/cache.db-shm; yes | head -c 9999 >cache/cache.db")
    let server = try await Served(in: sandbox)
    let stream = try server.stream()
    #expect(try server.ask("/api/lists").json["error"].string?.contains("damaged") == true)
    try await sandbox.run("syncworker", "once")
    #expect(try newEntries(on: stream) == 30 && server.ask("/api/lists").status == 200)
  }

  @Test func everyStreamGetsTheStateAndThenEachChange() async throws {
    let daemon = try await sandbox.daemon()
    let server = try await Served(in: sandbox)
    let streams = try (1...256).map { _ in try server.stream() }
    #expect(try server.ask("/events").status == 503)
    sandbox.rank([77, 78] + Array(1...28))
    #expect(try server.ask("/api/refresh/hn", method: "POST").json["worker"].string == "daemon")
    for stream in streams {
      #expect(try stream.nextEvent() == ["list": "hn/top", "revision": 1, "new_entries": 0])
      #expect(try stream.nextEvent() == ["list": "hn/top", "revision": 2, "new_entries": 2])
    }
    daemon.signal(SIGTERM)
  }

  @Test(arguments: [SIGTERM, SIGINT]) func aSignalEndsTheStreamsAndTheProcess(signal: Int32)
    async throws
  {
    let server = try await Served(in: sandbox)
    let stream = try server.stream()
    let idler = try Client(port: server.port)
    idler.send("GET /api/li")
    server.process.signal(signal)
    let result = try await server.process.finish()
    #expect(result.code == 0 && result.output == server.address + "\n" && result.errors == "")
    #expect(try stream.nextEvent() == nil && idler.isClosed)
  }

  @Test func withFewDescriptorsItStillReadsAndAnswers() async throws {
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox, under: ["prlimit", "--nofile=48"])
    let idlers = try (1...200).map { _ in try Client(port: server.port) }
    #expect(try server.ask("/api/lists/hn/top").status == 200)
    #expect(try server.ask("/api/refresh/hn", method: "POST").status == 202)
    #expect(idlers.first?.isClosed == true && server.process.errors == "")
  }

  @Test func itRestsWhileItCannotAcceptAndThenGoesOn() async throws {
    let server = try await Served(in: sandbox)
    _ = try server.ask("/health")
    let pid = "--pid=\(server.process.pid)"
    try await sandbox.run("prlimit", pid, "--nofile=3:")
    let client = try Client(port: server.port)
    client.start("GET", "/health")
    let before = try server.process.ticks()
    try await Alarm.sleep(for: .seconds(1))
    // Spinning would take all hundred.
    #expect(try server.process.ticks() - before < 25)
    try await sandbox.run("prlimit", pid, "--nofile=1024:")
    #expect(try client.response().status == 401 && server.process.errors == "")
  }

  @Test func aTokenFromAFileIsNeverPrintedNorShownToAStranger() async throws {
    try sandbox.write("a+b/hush=\r\n", to: "token")
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox, ["--token-file", "token"])
    for target in ["/", "/status", "/assets/page.js", "/events", "/health", "/x", "/?token=a"] {
      for accept in ["*/*", "text/html"] {
        let response = try server.ask(target, headers: ["Accept": accept])
        #expect(response.status == 401 && !response.text.contains("hush"), "\(target)")
      }
    }
    let page = try server.ask("/?token=a+b/hush=")
    #expect(page.text.contains("token=a%2Bb/hush%3D") && page.headers["set-cookie"] == nil)
    #expect(page.headers["referrer-policy"] == "no-referrer")
    server.process.signal(SIGTERM)
    let result = try await server.process.finish()
    #expect(result.output == "http://127.0.0.1:\(server.port)/\n" && result.errors == "")
  }

  @Test func withNoTokenOnlyKnownHostsAreServed() async throws {
    let server = try await Served(
      in: sandbox, ["--no-token", "--host", "a.example", "--host=b.example"])
    let statuses = try ["a.example", "b.example:1", "c.example"].map {
      try server.ask("/", headers: ["Host": $0]).status
    }
    #expect(statuses == [200, 200, 403])
  }

  @Test(arguments: [
    ("--listen :80", "an address and a port"), ("--token-file none", "cannot read"),
    ("--no-token --token-file x", "either"), ("--no-token --host http://a", "one name"),
  ])
  func aMistakeInTheOptionsIsNamed(options: String, cause: String) async throws {
    let result = try await Child(["syncquery", "serve"] + options.words, in: sandbox).finish()
    #expect(result.code == 2 && result.output == "" && result.errors.contains(cause))
  }

  @Test func aPortThatIsTakenIsNamed() async throws {
    let first = try await Served(in: sandbox)
    let result = try await sandbox.run("syncquery", "serve", "--listen", String(first.port))
    #expect(result.code == 1)
    #expect(result.errors.contains("127.0.0.1:\(first.port): Address already in use"))
  }
}
