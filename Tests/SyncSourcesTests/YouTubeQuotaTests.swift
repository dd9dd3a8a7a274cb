import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncSources

struct YouTubeQuotaTests {
  @Test(arguments: 1...50) func pacingSpendsWithinTheQuotaAndNeverGoesDarkEarly(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let light = random.int(1...1500)
    let every = Duration.minutes(random.int(1...60))
    let cost = Pacing.Cost(light: light, statistics: 3 * light)
    let pacing = Pacing(every: every, statisticsEvery: .hours(12), dailyLimit: 10_000, cost: cost)
    var balance = QuotaBalance(remaining: 10_000, untilReset: .days(1), dailyLimit: 10_000)
    var sinceFull = Duration.days(1)
    while balance.untilReset > .seconds(1) {
      let isFull = pacing.areStatisticsDue(after: sinceFull, balance)
      balance.remaining -= isFull ? cost.full : cost.light
      let interval = pacing.interval(balance)
      #expect(interval >= every && interval <= every * pacing.dailyStretch * 4)
      sinceFull = isFull ? interval : sinceFull + interval
      balance.untilReset -= interval
    }
    #expect(balance.remaining >= 0)
  }

  @Test(arguments: [
    (1_772_960_400, "2026-03-08T08:00:00Z", 23), (1_793_534_400, "2026-11-01T07:00:00Z", 25),
    (1_782_889_199, "2026-06-30T07:00:00Z", 24), (1_782_889_200, "2026-07-01T07:00:00Z", 24),
  ])
  func theQuotaDayIsPacific(time: Int, start: String, hours: Int) {
    let day = PacificDay.containing(Date(unixSeconds: time))
    #expect(day.lowerBound.timestamp == start)
    #expect(day.upperBound.since(day.lowerBound) == .hours(hours))
  }

  @Test func eachDayOfThirtyYearsStartsAtTheSystemsOwnMidnight() async throws {
    let first = PacificDay.containing(Date(unixSeconds: 1_600_000_000))
    let days = Array(sequence(first: first) { PacificDay.containing($0.upperBound) }.prefix(11_000))
    let sandbox = try Sandbox()
    try sandbox.write(days.map { "@\($0.lowerBound.unixSeconds)\n" }.joined(), to: "starts")
    let zone = ["TZ": "PST8PDT,M3.2.0,M11.1.0"]
    let times = try await sandbox.run("date", "--file=starts", "+%T", environment: zone).output
      .words
    #expect(times.count == days.count && Set(times) == ["00:00:00"])
    #expect(days.allSatisfy { PacificDay.containing($0.upperBound - .seconds(1)) == $0 })
  }
}
