import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

struct DaemonTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: [SIGTERM, SIGINT]) func refreshesOnItsTimerBesideAStalledSourceAndStopsCleanly(
    signal: Int32
  )
    async throws
  {
    sandbox.origin.route("/slow", reply: .stall)
    try sandbox.configure([
      "slow": sandbox.urls("/slow", keys: ["timeout": "1h"]),
      "hn": sandbox.hackerNews(["every": "1s"]),
    ])
    let daemon = try Child(["syncworker", "run"], in: sandbox)
    try await eventually { try sandbox.ids() == (1...30).ids }
    sandbox.rank(2...31)
    try await eventually { try sandbox.ids() == (2...31).ids }
    daemon.signal(signal)
    let result = try await daemon.finish()
    #expect(result.code == 0 && result.errors.hasSuffix("stopped\n"))
  }

  @Test func otherCommandsWorkBesideIt() async throws {
    let daemon = try await sandbox.daemon()
    sandbox.rank(2...31)
    #expect(
      try await sandbox.run("syncworker", "once", "hn/top").output.contains(
        "31 requests: 2 downloaded"))
    #expect(try sandbox.ids() == (2...31).ids)
    #expect(try await sandbox.run("syncworker", "run").code == 3)
    #expect(try await sandbox.run("syncworker", "once", "--due").code == 0)
    sandbox.rank(3...32)
    try await sandbox.run("syncworker", "clear", "hn/top")
    try await eventually { try sandbox.ids() == (3...32).ids }
    daemon.signal(SIGTERM)
  }

  @Test func aRunByHandOutlastsARestartOfTheDaemon() async throws {
    let first = try await sandbox.daemon()
    sandbox.origin.route("/v0/topstories.json", reply: .stall)
    let once = try Child(["syncworker", "once", "hn/top"], in: sandbox)
    try await eventually { sandbox.origin.requests("/v0/top").count == 2 }
    sandbox.origin.route("/v0/topstories.json", nil)
    first.signal(SIGKILL)
    try await first.finish()
    let second = try Child(["syncworker", "run"], in: sandbox)
    #expect(try await once.finish().code == 0)
    second.signal(SIGTERM)
  }

  @Test func reloadTakesAGoodConfigAndReportsABadOne() async throws {
    let daemon = try await sandbox.daemon()
    try sandbox.write("{", to: "config.json")
    daemon.signal(SIGHUP)
    try await eventually { daemon.errors.contains("keeping the earlier config") }
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": "show"])])
    daemon.signal(SIGHUP)
    try await eventually { try sandbox.ids("hn/show")?.count == 30 && sandbox.ids() == nil }
  }

  @Test func liveUpdatesArriveBetweenPollsAndABrokenStreamIsOpenedAgain() async throws {
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": "top", "live": true, "every": "1h"])])
    let daemon = try await sandbox.daemon()
    try await eventually { sandbox.origin.hackerNews.current.streams.count == 2 }
    sandbox.change(item: 3, ["score": 4242])
    sandbox.origin.hackerNews.withLock { $0.push("/v0/updates.json", ["items": [3, 77]] as JSON) }
    try await eventually {
      try sandbox.sql("SELECT score FROM hn_stories WHERE id = 3") == ["4242"]
    }
    sandbox.origin.hackerNews.withLock {
      $0.push("/v0/topstories.json", event: "patch", ["0": 200] as JSON)
    }
    try await eventually { try sandbox.ids() == ["200"] + (2...30).ids }
    #expect([77, 4].map { sandbox.origin.requests("/v0/item/\($0).").count } == [0, 1])
    sandbox.origin.hackerNews.withLock { $0.push("/v0/updates.json", event: "cancel", JSON.null) }
    try await eventually { sandbox.origin.requests("/v0/updates").count == 2 }
    daemon.signal(SIGTERM)
  }

  @Test(arguments: [[:], ["Retry-After": "600"]])
  func liveUpdatesHeedThePauseAfterA429AndSaySo(headers: [String: String]) async throws {
    let keys: JSON = ["lists": "top", "live": true, "every": "1h", "connections": 1]
    try sandbox.configure(["hn": sandbox.hackerNews(keys)])
    let daemon = try await sandbox.daemon()
    try await eventually { sandbox.origin.hackerNews.current.streams.count == 2 }
    sandbox.origin.route("/v0/item/*", reply: Reply("", status: 429, headers: headers))
    let pushes: [(path: String, data: JSON)] = [
      ("/v0/updates.json", ["items": [1, 2, 3]]),
      ("/v0/updates.json", ["items": [4, 5]]),
      ("/v0/topstories.json", Array(201...230).json),
    ]
    for (round, push) in pushes.enumerated() {
      sandbox.origin.hackerNews.withLock { $0.push(push.path, push.data) }
      try await eventually { daemon.errors.parts("\n").count { $0.contains("HTTP 429") } > round }
    }
    #expect(sandbox.origin.requests().count { $0.status == 429 } == 1)
    daemon.signal(SIGTERM)
  }

  @Test func aDownloadThatNoEntryNeedsIsCancelled() async throws {
    let isDropped = Mutex(false)
    sandbox.origin.serve("/items", #"[{"id": 1, "image_url": "/a.gif"}]"#)
    sandbox.origin.route(
      "/a.gif",
      reply: Reply { peer in if peer.waitForHangUp() { isDropped.withLock { $0 = true } } })
    try sandbox.configure([
      "photos": sandbox.source("json", "/items", ["images": true, "timeout": "1h"])
    ])
    let daemon = try await sandbox.daemon()
    try await eventually { sandbox.origin.requests("/a.gif").count == 1 }
    sandbox.origin.serve("/items", "[]")
    #expect(try await sandbox.run("syncquery", "refresh", "photos", "--wait").code == 0)
    try await eventually { isDropped.current }
    daemon.signal(SIGTERM)
  }

  @Test func systemdHearsOfReadinessStatusAndLife() async throws {
    let manager = try await startServiceManager()
    let daemon = try await sandbox.daemon(environment: serviceEnvironment)
    try await eventually {
      manager.output.contains("STATUS=hn/")
        && manager.output.parts("\n").count { $0 == "WATCHDOG=1" } > 5
    }
    #expect(manager.output.hasPrefix("READY=1"))
    daemon.signal(SIGTERM)
  }

  @Test func itGoesOnWhileAnotherProcessHoldsTheWriteLock() async throws {
    let manager = try await startServiceManager()
    let daemon = try await sandbox.daemon(environment: serviceEnvironment)
    let lock = FileLock(path: sandbox.database + "-write-lock")
    try await eventually { try lock.acquire() }
    sandbox.rank(2...31)
    let refresh = try Child(["syncquery", "refresh", "hn/top", "--wait"], in: sandbox)
    let signsOfLife = manager.output.words.count
    try await eventually { manager.output.words.count > signsOfLife + 10 }
    #expect(try sandbox.ids() == (1...30).ids)
    lock.release()
    #expect(try await refresh.finish().code == 0)
    #expect(try sandbox.ids() == (2...31).ids)
    daemon.signal(SIGTERM)
  }

  @Test func aReloadThatTheCacheRefusesLeavesTheOldConfigAtWork() async throws {
    let daemon = try await sandbox.daemon()
    try sandbox.tables.forbid(.newList)
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": "show"])])
    daemon.signal(SIGHUP)
    try await eventually { daemon.errors.contains("keeping the earlier config") }
    sandbox.rank(2...31)
    #expect(try await sandbox.run("syncquery", "refresh", "hn/top", "--wait").code == 0)
    #expect(try sandbox.ids() == (2...31).ids)
    daemon.signal(SIGTERM)
  }

  @Test func watchPrintsALineForEachChange() async throws {
    try await sandbox.run("syncworker", "once")
    let watch = try Child(["syncquery", "watch", "hn/top", "--json"], in: sandbox)
    try await eventually { !watch.output.isEmpty }
    try await sandbox.run("syncworker", "once")
    sandbox.rank([200, 201] + Array(1...30))
    try await sandbox.run("syncworker", "once")
    try await eventually {
      watch.output.parts("\n").compactMap { JSON(text: $0)?["new_entries"].int } == [0, 2]
    }
  }

  private var serviceEnvironment: [String: String] {
    ["NOTIFY_SOCKET": sandbox.folder + "/notify", "WATCHDOG_USEC": "200000"]
  }

  /// Prints each message that it gets.
  private func startServiceManager() async throws -> Child {
    let script = """
      import socket
      s = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
      s.bind("notify")
      while True: print(s.recv(999).decode(), flush=True)
      """
    let manager = try Child(["python3", "-c", script], in: sandbox)
    try await eventually { Path.exists(sandbox.folder + "/notify") }
    return manager
  }
}
