import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

/// A newsroom and three blogs that have not posted for years, in one source.
struct RhythmTests {
  let rig: Rig
  private let blogs = ["a", "b", "c"]
  private let start: Date

  /// A pace depends on the time of day, so the clock starts at a midnight.
  init() async throws {
    start = Date(unixSeconds: (Date().unixSeconds / 86_400 + 1) * 86_400)
    rig = try await Rig(start: start)
    for blog in blogs { rig.sandbox.serve(titles: blog, at: "/" + blog) }
    publishNews()
    try configure()
  }

  private func configure(_ keys: JSON = [:]) throws {
    try rig.sandbox.configure(["subs": rig.sandbox.subscriptions(["news"] + blogs, keys)])
  }

  /// A post every half hour.
  private func publishNews() {
    let latest = rig.clock.now.unixSeconds / 1800
    let posts = (latest - 47...latest).reversed().map { number in
      let date = Date(unixSeconds: number * 1800).timestamp
      return
        "<item><guid>\(number)</guid><title>N\(number)</title><pubDate>\(date)</pubDate></item>"
    }
    rig.sandbox.serve(posts: posts, at: "/news")
  }

  /// By path, the requests of some hours under cron. No list may turn stale meanwhile.
  private func requests(inHours hours: Int, publishing: Bool = true) async throws
    -> [String: Int]
  {
    let step = Duration.minutes(10)
    rig.paths()
    for _ in 0..<Int(.hours(hours) / step) {
      rig.advance(step)
      #expect(try rig.cache.lists().allSatisfy { $0.freshness == .fresh })
      if publishing { publishNews() }
      try await rig.cron()
    }
    return Dictionary(grouping: rig.paths(), by: \.self).mapValues(\.count)
  }

  private func waits() throws -> [Duration] {
    try rig.cache.lists().compactMap { $0.nextRefreshAt?.since(rig.clock.now) }
  }

  @Test func theBusyFeedGetsTheRequestsThatTheQuietOnesSpare() async throws {
    try await rig.cron()
    let counts = try await requests(inHours: 24)
    #expect((4 * 22...4 * 24 + 2).contains(counts.values.reduce(0, +)))
    #expect(counts["/news"] ?? 0 > 45)
    #expect(blogs.allSatisfy { (8...16).contains(counts["/" + $0] ?? 0) })
    let intervals = try rig.cache.lists().compactMap(\.refreshInterval)
    #expect(intervals[0] < .minutes(30) && intervals.dropFirst().allSatisfy { $0 > .minutes(90) })
  }

  @Test(arguments: [["every": "1h"], ["stale_after": "90m"], ["max_age": "2h"]] as [JSON])
  func aConfigThatLeavesNoRoomForALongWaitGetsAFixedIntervalAtOnce(keys: JSON) async throws {
    try await rig.cron()
    _ = try await requests(inHours: 3)
    try configure(keys)
    try await rig.cron()
    #expect(try waits().allSatisfy { $0 <= .hours(1) })
    try await rig.cron(after: .hours(1))
    #expect(try await Set(requests(inHours: 3).values) == [3])
  }

  @Test func whatWasLearntUnderAGivenIntervalIsUsedOnceThatIsTakenOut() async throws {
    try configure(["every": "1h"])
    try await rig.cron()
    try configure()
    _ = try await requests(inHours: 3)
    #expect(try #require(rig.summary("subs/news")?.refreshInterval) < .minutes(30))
  }

  @Test func aFeedThatIsNewAtEachRequestDoesNotSpeedItselfUp() async throws {
    rig.origin.route("/news") { _ in
      Reply("<rss><channel><item><title>\(randomToken())</title></item></channel></rss>")
    }
    try await rig.cron()
    let count = try await requests(inHours: 24, publishing: false)["/news"] ?? 0
    #expect((16...40).contains(count))
  }

  @Test func aFailingFeedKeepsItsBackoff() async throws {
    try await rig.cron()
    _ = try await requests(inHours: 3)
    rig.origin.route("/news", reply: Reply("", status: 404))
    try await rig.once()
    #expect(try waits().first == .hours(1))
  }

  @Test func aServersMaxAgeHolds() async throws {
    rig.origin.route(
      "/news", reply: Reply("<rss><channel/></rss>", headers: ["Cache-Control": "max-age=18000"]))
    try await rig.cron()
    #expect(try waits().first == .hours(5))
  }

  @Test func anHourlyCrontabAsksEachFeedOnEachRun() async throws {
    try await rig.cron()
    for _ in 0..<6 {
      rig.advance(.minutes(60))
      let worker = try await rig.makeWorker()
      try await worker.allow(forRunsEvery: .minutes(60) - .seconds(2))
      #expect(try await worker.runOnce(.due).activity.notModified == 4)
    }
  }

  @Test func theLockTellsHowLongAgoCronLastRan() throws {
    func run(at time: Date) throws -> Duration? {
      let lock = WorkerLock(.init(path: rig.sandbox.database))
      #expect(try lock.acquire())
      return lock.noteScheduledRun(at: time)
    }
    #expect(try run(at: start) == nil)
    #expect(try run(at: start + .hours(1)) == .hours(1))
  }
}
