import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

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

  @Test(arguments: 1...50) func pacingSpendsWithinTheQuotaAndNeverGoesDarkEarly(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let cost = random.int(1...1500)
    let pacing = Pacing(
      every: .minutes(random.int(1...60)), thoroughEvery: .hours(12), dailyLimit: 10_000,
      ordinaryCost: cost,
      thoroughCost: 3 * cost)
    var balance = QuotaBalance(remaining: 10_000, untilReset: .days(1))
    var (sinceThorough, longest) = (Duration.days(1), Duration.zero)
    while balance.untilReset > .seconds(1) {
      let isThorough = pacing.isThorough(after: sinceThorough, balance)
      balance.remaining -= isThorough ? 4 * cost : cost
      let interval = pacing.interval(balance)
      #expect(interval >= pacing.every)
      (sinceThorough, longest) = (
        isThorough ? interval : sinceThorough + interval, max(longest, interval)
      )
      balance.untilReset -= interval
    }
    #expect(balance.remaining >= 0)
    #expect(longest <= pacing.every * pacing.stretch * 4)
  }

  @Test(arguments: [
    (1_772_960_400, "2026-03-08T08:00:00Z", 23), (1_793_534_400, "2026-11-01T07:00:00Z", 25),
    (1_782_889_199, "2026-06-30T07:00:00Z", 24), (1_782_889_200, "2026-07-01T07:00:00Z", 24),
  ])
  func theQuotaDayIsPacific(time: Int, start: String, hours: Int) {
    let day = QuotaDay(containing: Date(unixSeconds: time))
    #expect(day.start.timestamp == start)
    #expect(day.end.since(day.start) == .hours(hours))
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
    let rig = try Rig()
    for seconds in [0, 297, 303, 298] {
      #expect(try await rig.cron(after: .seconds(seconds)).outcomes.count == 2)
    }
    #expect(try await rig.cron(after: .seconds(200)).outcomes.isEmpty)
  }

  @Test func failuresBackOffExceptByHand() async throws {
    let rig = try Rig()
    try rig.sandbox.configure(["api": rig.sandbox.urls("/a")])
    rig.origin.route("/a", reply: Reply("", status: 500))
    var minutes: [Int] = []
    for minute in 0..<16 where try await !rig.cron(after: .minutes(1)).outcomes.isEmpty {
      minutes.append(minute)
    }
    #expect(minutes == [0, 1, 3, 7, 15])
    #expect(try await rig.once().activity.failed == 1)
  }

  @Test func aFailureThatCannotBeRecordedIsNotRetriedAtOnce() async throws {
    let rig = try Rig()
    rig.origin.serve("/a", "a")
    try rig.sandbox.configure(["api": rig.sandbox.urls("/a")])
    let worker = try Worker(
      config: rig.config(), services: Services(store: rig.store, transport: rig.transport),
      executor: WorkQueue())
    try rig.store.write {
      try $0.execute(
        script: "CREATE TRIGGER no BEFORE UPDATE ON list BEGIN SELECT raise(FAIL, 'no'); END")
    }
    for seconds in [0, 1, 58, 1] {
      rig.advance(.seconds(seconds))
      _ = try await worker.runOnce(.due)
    }
    #expect(rig.statuses().count == 2)
  }

  @Test func aClockThatJumpsEitherWayIsSurvived() async throws {
    let rig = try Rig()
    try await rig.once()
    try await rig.cron(after: .days(400))
    #expect(try rig.summary()?.freshness == .fresh)
    #expect(try await rig.cron(after: .days(-400)).outcomes.count == 2)
    #expect(try rig.summary()?.expiresAt == rig.clock.now + .days(7))
    #expect(rig.warnings.current.contains { $0.contains("clock has gone back") })
  }
}
