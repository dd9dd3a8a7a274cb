import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncSources

struct YouTubeTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  /// The clock starts at a Pacific midnight.
  init() async throws { rig = try await Rig(start: PacificDay.containing(Date()).upperBound) }

  private func configure(_ keys: JSON) throws {
    try sandbox.configure(["yt": sandbox.youTube(keys)])
  }

  @Test func aWeekOfMovingCountersIsAnswered304NineteenTimesInTwenty() async throws {
    var random = SeededGenerator(seed: 7)
    let ids = rig.origin.youTube.withLock { $0.addVideos(1000) }
    try configure(["videos": ids])
    try await rig.cron()
    rig.statuses()
    for step in 1...7 * 48 {
      rig.origin.youTube.withLock { youTube in
        for id in ids { youTube.videos[id]?.views += 1 }
        if step % 16 == 0 { youTube.videos[ids[random.int(0...999)]]?.title = "Renamed at \(step)" }
      }
      try await rig.cron(after: .minutes(30))
    }
    let statuses = rig.statuses()
    #expect(statuses.count >= 7 * 48 * 20)
    #expect(statuses.count { $0 == 304 } * 100 >= statuses.count * 95)
    #expect(
      try rig.entries("yt/videos")?.first?.details.contains("\"view_count\":\(1000 + 7 * 48)")
        == true)
    #expect(try rig.entries("yt/videos")?.contains { $0.title == "Renamed at 336" } == true)
  }

  @Test func anUploadCostsOnlyItsOwnRequestsAndAHandleIsResolvedOnce() async throws {
    let (first, second) = rig.origin.youTube.withLock {
      ($0.addChannel("@One", uploads: 60), $0.addChannel("@two", uploads: 2))
    }
    try configure(["channels": ["@One", second, " @one "], "every": "30m"])
    try await rig.once()
    #expect(
      try sandbox.sql("SELECT handle || subscriber_count FROM youtube_channels ORDER BY 1") == [
        "@one1200", "@two1200",
      ])
    rig.statuses()
    try await rig.once()
    #expect(Set(rig.statuses()) == [304])
    let upload = rig.origin.youTube.withLock { $0.addVideos(1, to: first) }
    try await rig.cron(after: .minutes(30))
    #expect(rig.statuses().sorted() == [200, 200, 200, 304])
    #expect(
      try rig.ids("yt/latest")?.prefix(3)
        == (upload + rig.origin.youTube.current.uploads(of: second))[...])
    try await rig.once()
    #expect(!rig.origin.requests().contains { $0.query["forHandle"] != nil })
  }

  @Test(arguments: [-3, 0, 3, 23]) func pagingNeitherRepeatsNorSkipsWhenThePlaylistHasMoved(
    shift: Int
  ) async throws {
    let channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 25) }
    let uploads = rig.origin.youTube.current.uploads(of: channel)
    try configure(["channels": "@one", "page_size": 10])
    try await rig.once()
    rig.origin.youTube.withLock { youTube in
      if shift > 0 {
        _ = youTube.addVideos(shift, to: channel)
      } else {
        youTube.playlists["UU" + channel.dropFirst(2)]?.removeFirst(-shift)
      }
    }
    try await rig.ask(.more("yt/@one"))
    #expect(try rig.ids("yt/@one") == Array(uploads.prefix(20)))
    try await rig.ask(.more("yt/@one"))
    #expect(try rig.ids("yt/@one") == uploads)
    #expect(try rig.summary("yt/@one")?.hasMore == false)
  }

  @Test func aVideoThatIsOnAPlaylistTwiceMakesNoGap() async throws {
    let ids = rig.origin.youTube.withLock { $0.addVideos(8) }
    rig.origin.youTube.withLock {
      $0.playlists["PLabcdefghijkl"] = [0, 1, 2, 3, 4, 5, 0, 6, 7].map { ids[$0] }
    }
    try configure(["playlists": "PLabcdefghijkl", "page_size": 4])
    try await rig.once()
    try await rig.ask(.more("yt/PLabcdefghijkl"))
    #expect(try rig.ids("yt/PLabcdefghijkl") == ids)
  }

  @Test func oneKeysSpentQuotaDoesNotHoldBackAnother() async throws {
    let ids = rig.origin.youTube.withLock { $0.addVideos(1) }
    try sandbox.configure([
      "a": sandbox.youTube(["videos": ids]),
      "b": sandbox.youTube(["videos": ids, "api_key": FakeYouTube.key + "-b"]),
    ])
    let daemon = try await sandbox.daemon()
    let spent = FakeYouTube.error(429, reason: "dailyLimitExceeded")
    rig.origin.interceptor.withLock {
      $0 = { $0.headers["x-goog-api-key"] == FakeYouTube.key ? spent : nil }
    }
    #expect(try await sandbox.run("syncworker", "once", "a").code == 1)
    #expect(try await sandbox.run("syncworker", "once", "b").code == 0)
    daemon.signal(15)
  }

  @Test func aKeysSpentQuotaHoldsBackEachSourceThatHasIt() async throws {
    let source = sandbox.youTube(["videos": rig.origin.youTube.withLock { $0.addVideos(1) }])
    try sandbox.configure(["a": source])
    rig.origin.route("/youtube/*", reply: FakeYouTube.error(403, reason: "quotaExceeded"))
    try await rig.once()
    try sandbox.configure(["a": source, "b": source])
    let report = try await rig.once()
    #expect(
      report.outcomes.count { $0.failure?.isPause == true } == 2 && report.failures.count == 1)
    #expect(rig.statuses() == [403])
  }

  /// Each source alone would spend nearly all of the key's units.
  @Test(arguments: [(nil, 5000), (4000, 4000), (8000, 8000)])
  func sourcesWithOneKeyDivideItsQuota(dailyQuota: Int?, share: Int) throws {
    let channels = (100..<400).map { "@c\($0)" }
    let source = sandbox.youTube(["channels": channels, "daily_quota": dailyQuota])
    try sandbox.configure(["a": source, "b": source])
    let summaries = try rig.config().sources.map { $0.quotaForecast?.summary.words.last }
    #expect(summaries == ["\(share)", "\(share)"])
  }

  @Test func manyChannelsStretchTheirIntervalAndLastTheDay() async throws {
    let channels = rig.origin.youTube.withLock { youTube in
      (0..<20).map { youTube.addChannel("@c\($0)", uploads: 1) }
    }
    try configure(["channels": channels, "daily_quota": 400])
    #expect(try rig.config().advice.first?.contains("stretches") == true)
    for _ in 0..<95 {
      #expect(try await rig.cron(after: .minutes(15)).complaints == "")
      #expect(try rig.cache.status()?.isHealthy == true)
    }
    #expect(300...400 ~= rig.statuses().count)
  }

  @Test func theLedgerHoldsAcrossClearAndResetsAtMidnight() async throws {
    try configure(["videos": rig.origin.youTube.withLock { $0.addVideos(1) }, "daily_quota": 3])
    try await rig.once()
    #expect(try await rig.once().complaints.contains("daily_quota of 3"))
    try await rig.pruner.clear([])
    try await rig.once()
    #expect(rig.statuses() == [200, 200, 304])
    #expect(try await rig.cron(after: .hours(26)).complaints == "")
    #expect(try rig.ids("yt/videos")?.count == 1)
  }

  @Test(arguments: [["api_key": FakeYouTube.key + "-new"], ["daily_quota": 20_000]] as [JSON])
  func spentQuotaPausesUntilTheKeyOrTheQuotaChanges(change: JSON) async throws {
    let keys: JSON = ["videos": rig.origin.youTube.withLock { $0.addVideos(1) }]
    try configure(keys)
    rig.origin.route("/youtube/*", reply: FakeYouTube.error(403, reason: "quotaExceeded"))
    for _ in 1...2 { #expect(try await rig.once().complaints.contains("quota is spent")) }
    #expect(rig.statuses() == [403])
    rig.origin.route("/youtube/*", nil)
    try configure(keys.merging(change))
    try await rig.cron()
    #expect(try rig.ids("yt/videos")?.count == 1)
  }

  @Test func aLostKeyFailsTheSourceAndKeepsItsLists() async throws {
    try configure([
      "videos": rig.origin.youTube.withLock { $0.addVideos(2) }, "api_key": JSON.null,
      "max_age": "90d",
    ])
    try await rig.once(environment: ["YOUTUBE_API_KEY": FakeYouTube.key])
    #expect(try await rig.once().complaints.contains("had an API key"))
    #expect(try rig.ids("yt/videos")?.count == 2)
    #expect(try rig.summary("yt/videos")?.expiresAt == rig.clock.now + .days(30))
    #expect(try await !sandbox.stores(FakeYouTube.key))
  }

  @Test func withoutAKeyOneBadChannelCostsTheOthersNothing() async throws {
    let (good, bad) = (
      "UC" + String(repeating: "a", count: 22), "UC" + String(repeating: "b", count: 22)
    )
    let atom = """
      <feed xmlns="http://www.w3.org/2005/Atom" xmlns:yt="http://www.youtube.com/xml/schemas/2015"><title>A</title>
      <entry><yt:videoId>aaaaaaaaaaa</yt:videoId><title>One</title></entry></feed>
      """
    rig.origin.route("/feeds/videos.xml") {
      $0.query["channel_id"] == good ? Reply(atom) : Reply("", status: 410)
    }
    rig.origin.route("/oembed") {
      $0.query["url"]?.hasSuffix("b") == true
        ? Reply(#"{"title": "Two"}"#) : Reply("Not Found", status: 404)
    }
    try configure([
      "api_key": false, "channels": [bad, good], "videos": ["bbbbbbbbbbb", "ccccccccccc"],
    ])
    for _ in 1...2 {
      #expect(try await rig.cron(after: .hours(1)).complaints == "yt/\(bad): HTTP 410")
    }
    #expect(try rig.ids("yt/latest") == ["aaaaaaaaaaa"])
    rig.origin.route("/oembed", reply: Reply("<html>Blocked</html>", status: 403))
    #expect(try await rig.once().complaints.contains("yt/videos"))
    #expect(try rig.ids("yt/videos") == ["bbbbbbbbbbb"])
  }
}
