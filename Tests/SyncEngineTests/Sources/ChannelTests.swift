import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncSources

/// What many channels cost.
struct ChannelTests {
  let rig: Rig

  /// The clock starts at a Pacific midnight.
  init() async throws { rig = try await Rig(start: PacificDay.containing(Date()).upperBound) }

  private func addChannels(_ count: Int) -> [String] {
    rig.origin.youTube.withLock { youTube in
      (0..<count).map { youTube.addChannel("@channel\($0)", uploads: 1) }
    }
  }

  private func configure(_ keys: JSON) throws {
    try rig.sandbox.configure(["yt": rig.sandbox.youTube(keys)])
  }

  /// How many channels each request for details has named since the last call.
  private func askedDetails() -> [Int] {
    let requests = rig.origin.takeRequests().filter { $0.path.hasSuffix("/channels") }
    return requests.map { $0.query["id"]?.parts(",").count ?? 1 }.sorted()
  }

  @Test func detailsComeFiftyAtATimeAndAHandleBringsItsOwnAtFirst() async throws {
    let ids = addChannels(63)
    try configure(["channels": ids.dropFirst(3) + (0..<3).map { "@channel\($0)" }])
    #expect(try await rig.once().complaints == "")
    #expect(askedDetails() == [1, 1, 1, 10, 50])
    #expect(try await rig.once().complaints == "")
    #expect(askedDetails() == [3, 10, 50])
    #expect(try rig.sandbox.sql("SELECT id FROM youtube_channels ORDER BY id") == ids.sorted())
  }

  @Test func listsThatAreRefreshedAtTheirOwnTimesShareOneReply() async throws {
    let ids = addChannels(8)
    try configure(["channels": ids, "statistics_every": "4h"])
    try await rig.cron()
    rig.origin.youTube.withLock { youTube in
      for id in ids { _ = youTube.addVideos(1, to: id) }
    }
    for _ in 0..<6 * 6 { try await rig.cron(after: .minutes(10)) }
    #expect(askedDetails() == [8, 8])
    #expect(try rig.sandbox.sql("SELECT DISTINCT video_count FROM youtube_channels") == ["2"])
  }

  @Test func theThirtyDaysCountFromTheReplyThatAListHasShared() async throws {
    let ids = addChannels(2)
    try configure(["channels": ids, "max_age": "60d"])
    let start = rig.clock.now
    rig.origin.interceptor.withLock {
      $0 = { $0.query["playlistId"] == "UU" + ids[1].dropFirst(2) ? Reply("", status: 500) : nil }
    }
    try await rig.cron()
    rig.origin.interceptor.withLock { $0 = { _ in nil } }
    #expect(try await rig.cron(after: .hours(1)).complaints == "")
    #expect(askedDetails() == [2])
    #expect(try rig.summary("yt/" + ids[1])?.expiresAt == start + .days(30))
  }

  @Test func aSharedReplyDoesNotPutOffAChannelThatHasNoUploads() async throws {
    let empty = rig.origin.youTube.withLock { youTube in
      let id = youTube.addChannel("@empty", uploads: 0)
      youTube.playlists["UU" + id.dropFirst(2)] = nil
      return id
    }
    try configure(["channels": addChannels(1) + [empty], "every": "30m"])
    #expect(try await rig.cron().complaints == "")
    #expect(try rig.summary("yt/" + empty)?.nextRefreshAt == rig.clock.now + .minutes(30))
  }

  @Test func aSharedRequestThatFailsIsMadeAndCountedOnce() async throws {
    try configure(["channels": addChannels(5)])
    rig.origin.route("/youtube/v3/channels", reply: Reply("", status: 500))
    #expect(try await rig.once().activity.failed == 1)
    #expect(askedDetails() == [5])
  }

  @Test func anUnknownChannelFailsAlone() async throws {
    let unknown = "UC" + String(repeating: "x", count: 22)
    try configure(["channels": addChannels(2) + [unknown]])
    #expect(try await rig.once().complaints == "yt/\(unknown): YouTube knows no channel \(unknown)")
  }

  @Test func aTightQuotaGoesWhereTheUploadsAreAndLastsEachDay() async throws {
    let ids = addChannels(8)
    try configure(["channels": ids, "daily_quota": 250])
    for step in 0..<2 * 24 * 6 {
      if step % 12 == 0 {
        rig.origin.youTube.withLock { youTube in
          for id in youTube.addVideos(1, to: ids[0]) {
            youTube.videos[id]?.publishedAt = rig.clock.now.timestamp
          }
        }
      }
      #expect(try await rig.cron(after: step == 0 ? .zero : .minutes(10)).complaints == "")
    }
    let requests = rig.origin.takeRequests()
    let asked = ids.map { id in requests.count { $0.query["playlistId"] == "UU" + id.dropFirst(2) }
    }
    #expect((420...500).contains(requests.count))
    #expect(asked.dropFirst().allSatisfy { $0 * 3 < asked[0] * 2 })
  }
}
