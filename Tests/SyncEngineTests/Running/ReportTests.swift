import FoundationEssentials
import SyncCore
import SyncTestSupport
import Testing

@testable import SyncEngine

struct ReportTests {
  @Test func aSpentQuotaIsOneLineAndIsNewsOnce() async throws {
    let rig = try await Rig()
    let channels = rig.origin.youTube.withLock { youTube in
      (1...12).map { youTube.addChannel("@c\($0)", uploads: 1) }
    }
    try rig.sandbox.configure([
      "yt": rig.sandbox.youTube(["channels": channels, "daily_quota": 2]),
      "blog": rig.sandbox.source("feed", "/missing"),
    ])
    let report = try await rig.once()
    #expect(report.failures.count == 2)
    #expect(report.complaints.contains("and 9 more: the daily_quota of 2 units is spent"))

    var announced = AnnouncedPauses()
    let times = [rig.clock.now, rig.clock.now, rig.clock.now + .days(2)]
    #expect(times.map { announced.news(in: report, at: $0).failures.count } == [2, 1, 2])
  }
}
