import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

struct ScheduleTests {
  @Test(arguments: 1...50) func backoffGrowsAndIsBounded(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let (interval, isTransient, jitter) = (
      Duration.seconds(random.int(1...200_000)), random.chance(0.5), random.fraction()
    )
    let waits = [1, 2, 3, 9, 99, .max].map {
      Schedule.backoff(failures: $0, interval: interval, isTransient: isTransient, jitter: jitter)
    }
    #expect(waits == waits.sorted())
    #expect(waits.allSatisfy { $0 > .zero && $0 <= max(interval, .hours(1)) })
  }

  @Test func readersGetABurstAndThenASteadyRate() {
    var limiter = RequestLimiter()
    let start = Date(unixSeconds: 1000)
    let allowed = (0..<600).count {
      limiter.delay(for: .refresh("hn/top"), at: start + .milliseconds(100 * $0)) == nil
    }
    #expect(allowed == 5 + 5)
    #expect(limiter.delay(for: .refresh("hn/new"), at: start + .seconds(60)) == nil)
  }

  @Test func aFiveMinuteSourceRunsOnEveryTickOfAFiveMinuteCrontab() async throws {
    let rig = try await Rig()
    for seconds in [0, 297, 303, 298] {
      #expect(try await rig.cron(after: .seconds(seconds)).outcomes.count == 2)
    }
    #expect(try await rig.cron(after: .seconds(200)).outcomes.isEmpty)
  }

  @Test func failuresBackOffExceptByHand() async throws {
    let rig = try await Rig()
    try rig.sandbox.configure(["api": rig.sandbox.urls("/a")])
    rig.origin.route("/a", reply: Reply("", status: 500))
    var minutes: [Int] = []
    for minute in 0..<16 where try await !rig.cron(after: .minutes(1)).outcomes.isEmpty {
      minutes.append(minute)
    }
    #expect(minutes == [0, 1, 3, 7, 15])
    #expect(try await rig.once().activity.failed == 1)
  }

  @Test(arguments: [200, 500])
  func aFailureThatCannotBeRecordedIsNotRetriedAtOnce(status: Int) async throws {
    let rig = try await Rig()
    rig.origin.route("/a", reply: Reply("a", status: status))
    try rig.sandbox.configure(["api": rig.sandbox.urls("/a")])
    let worker = try await rig.makeWorker()
    try rig.sandbox.tables.forbid(.stateOfList)
    var complaints: [String] = []
    for seconds in [0, 1, 58, 1] {
      rig.advance(.seconds(seconds))
      complaints.append(try await worker.runOnce(.due).complaints)
    }
    #expect(rig.statuses().count == 2)
    #expect((rig.messages + complaints).contains { $0.contains("cannot write") })
  }

  @Test func aClockThatJumpsEitherWayIsSurvived() async throws {
    let rig = try await Rig()
    try await rig.once()
    try await rig.cron(after: .days(400))
    #expect(try rig.summary()?.freshness == .fresh)
    #expect(try await rig.cron(after: .days(-400)).outcomes.count == 2)
    for hours in [25, 1] { try await rig.cron(after: .hours(hours)) }
    #expect(try rig.summary()?.expiresAt == rig.clock.now + .days(7))
    #expect(rig.warnings.contains { $0.contains("clock has gone back") })
  }
}
