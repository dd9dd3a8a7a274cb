import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

/// The library beside a worker in another process.
@Suite(.timeLimit(.minutes(2)))
struct WaitingTests {
  let sandbox: Sandbox
  let cache: CacheReader

  init() throws {
    sandbox = try Sandbox()
    cache = try CacheReader(path: sandbox.database)
  }

  @Test func anAppMayStartBeforeTheWorker() async throws {
    async let top = cache.loadList("hn/top", timeout: .seconds(60))
    let daemon = try await sandbox.daemon()
    #expect(try await top.entries.count == 30)
    #expect(try await cache.loadEntry(source: "hn", id: "230").entry.id == "230")
    await #expect(throws: CacheError.self) { try await cache.loadList("hn/nothing") }
    daemon.signal(SIGTERM)
  }

  @Test func aDamagedFileIsRebuiltForAReaderThatWaits() async throws {
    let daemon = try await sandbox.daemon()
    try await sandbox.run("syncworker", "prune")
    try await sandbox.run(
      "dd", "if=/dev/urandom", "of=" + sandbox.database, "bs=4096", "seek=8", "count=40",
      "conv=notrunc")
    #expect(try await cache.loadList("hn/top").entries.count == 30)
    #expect(daemon.errors.contains("is damaged"))
  }

  @Test func aRequestGivesTheWorkersError() async throws {
    let daemon = try await sandbox.daemon()
    sandbox.origin.route("/v0/topstories.json", reply: Reply("", status: 500))
    await #expect(throws: CacheError(.connectivity, "hn/top: HTTP 500")) {
      try await cache.perform(.refresh("hn/top"))
    }
    daemon.signal(SIGTERM)
  }

  @Test func underCronARequestTimesOutAndIsAnsweredByTheNextRun() async throws {
    try await sandbox.run("syncworker", "once")
    #expect(cache.workerState == .stopped)
    let error = await #expect(throws: CacheError.self) {
      try await cache.perform(.more("hn/top"), timeout: .milliseconds(20))
    }
    #expect(error?.code == .timedOut)
    try await sandbox.run("syncworker", "once", "--due")
    #expect(try sandbox.ids()?.count == 60)
  }

  @Test func waitsEndWhenTheyAreCancelled() async throws {
    try await sandbox.run("syncworker", "once")
    let top = try #require(try cache.list("hn/top"))
    let release = Mutex(false)
    defer { release.withLock { $0 = true } }
    let waits = [
      Task { try await cache.perform(.refresh("hn"), timeout: .days(1)) },
      Task { _ = try await cache.loadList("hn/other", timeout: .days(1)) },
      Task { try await cache.read { _ in while !release.current { usleep(1000) } } },
    ]
    let watch = Task { try await cache.changes(since: top).reduce(0) { count, _ in count + 1 } }
    for wait in waits {
      wait.cancel()
      await #expect(throws: CancellationError.self) { try await wait.value }
    }
    watch.cancel()
    #expect(try await watch.value == 0)
  }

  @Test func changesAreSilentForNoChangeAndSurviveARebuiltFile() async throws {
    try await sandbox.run("syncworker", "once")
    var changes = cache.changes(since: try #require(try cache.list("hn/top"))).makeAsyncIterator()
    try await sandbox.run("syncworker", "once")
    sandbox.rank([201, 202, 203] + Array(1...50))
    try await sandbox.run("syncworker", "once")
    #expect(try await changes.next()?.newEntryCount == 3)
    try await sandbox.run("rm", "-r", "cache")
    #expect(try await changes.next()?.page == nil)
    sandbox.rank([200, 201, 202, 203] + Array(1...50))
    async let run = sandbox.run("syncworker", "once")
    #expect(try await changes.next()?.newEntryCount == 4)
    #expect(try await run.code == 0)
  }

  @Test func anArticleCanBeAwaitedRetriedAndCancelled() async throws {
    sandbox.link("first second")
    sandbox.origin.route("/a/second", reply: Reply("", status: 404))
    try sandbox.configureBlog(["articles": 1, "timeout": "1h"])
    let daemon = try await sandbox.daemon()
    let entry = try #require(try cache.list("blog")?.entries.last)
    let error = await #expect(throws: CacheError.self) { try await cache.loadArticle(of: entry) }
    #expect(error?.description.contains("HTTP 404") == true)

    let isDropped = Mutex(false)
    sandbox.origin.route(
      "/a/second", reply: Reply { if $0.waitForHangUp() { isDropped.withLock { $0 = true } } })
    let download = Task { try await cache.loadArticle(of: entry) }
    try await eventually { sandbox.origin.requests("/a/second").count == 2 }
    download.cancel()
    try await eventually { isDropped.current }

    sandbox.origin.route("/a/second", nil)
    #expect(try await cache.loadArticle(of: entry).title == "On second")
    daemon.signal(SIGTERM)
  }

  @Test func anImageCanBeAwaitedRetriedAndCancelled() async throws {
    sandbox.origin.serve("/items", #"[{"id": 1, "image_url": "/a.gif"}]"#)
    try sandbox.configure(["photos": sandbox.source("json", "/items", ["images": true])])
    let daemon = try await sandbox.daemon()
    let entry = try #require(try cache.list("photos")?.entries.first)
    await #expect(throws: CacheError.self) { try await cache.loadImage(of: entry) }

    let state = Mutex("idle")
    sandbox.origin.route(
      "/a.gif",
      reply: Reply { peer in
        state.withLock { $0 = "sending" }
        peer.waitForHangUp()
        state.withLock { $0 = "dropped" }
      })
    let download = Task { try await cache.loadImage(of: entry) }
    try await eventually { state.current == "sending" }
    download.cancel()
    try await eventually { state.current == "dropped" }

    sandbox.origin.serve("/a.gif", "GIF89a")
    #expect(try await cache.loadImage(of: entry).contentType == "image/gif")
    daemon.signal(SIGTERM)
  }
}
