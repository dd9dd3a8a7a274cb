import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncStore
import Testing

@testable import SyncEngine
@testable import SyncRhythmBenchmark

struct RhythmRuleTests {
  /// What a feed makes of its posts' dates.
  enum Dating: CaseIterable {
    case missing, alike, backdated, future, wrongZone

    func date(ofPostAt time: Date) -> Date? {
      switch self {
      case .missing: nil
      case .alike: RhythmRuleTests.start - .hours(1)
      case .backdated: time - .days(900)
      case .future: time + .days(900)
      case .wrongZone: time - .hours(9)
      }
    }
  }

  private static let start = Date(unixSeconds: 20_000 * 86_400)
  private let period = start..<start + .days(5)
  private let measured = start + .days(2)..<start + .days(5)
  private var madeUp = MadeUpFeeds(from: start - .days(60), days: 66, seed: 1)

  private func terms(_ list: String = "a", others: Weights = Weights()) -> Rhythm.Terms {
    Rhythm.Terms(list: list, meanInterval: .hours(1), others: others, slack: .minutes(1))
  }

  private func requestsPerDay(ofFirstOf feeds: [[Replay.Post]]) -> Double {
    Double(Replay(feeds: feeds, period: period).requests()[0].count(where: measured.contains)) / 3
  }

  @Test(arguments: 1...4) func postsWaitLessForNoMoreRequests(seed: Int) throws {
    var madeUp = MadeUpFeeds(from: Self.start - .days(60), days: 66, seed: seed)
    let replay = Replay(feeds: madeUp.subscriptions(count: 15), period: period)
    let fixed = try #require(Figures(of: replay.fixedRequests(), for: replay.feeds, in: measured))
    let figures = try #require(Figures(of: replay.requests(), for: replay.feeds, in: measured))
    #expect((23...24.3).contains(figures.requestsPerFeedAndDay))
    #expect(figures.meanDelay < fixed.meanDelay / 2)
    #expect(figures.longestGap <= .hours(3) + Replay.step)
  }

  @Test(arguments: Dating.allCases)
  mutating func wrongDatesNeitherStarveABusyFeedNorHammerAQuietOne(dating: Dating) {
    let others = (0..<5).map { _ in madeUp.feed(postsPerDay: 1, hoursAwake: 12) }
    for postsPerDay in [0.2, 40] {
      let honest = madeUp.feed(postsPerDay: postsPerDay, hoursAwake: 16)
      var wrong = honest
      for index in wrong.indices {
        wrong[index].date = dating.date(ofPostAt: wrong[index].appearsAt)
      }
      let share =
        requestsPerDay(ofFirstOf: [wrong] + others) / requestsPerDay(ofFirstOf: [honest] + others)
      #expect((0.7...1.35).contains(share))
    }
  }

  @Test func anArchiveThatAppearsAtOnceCountsAsOnePost() {
    var imported = Rhythm(firstSeeing: [], at: Self.start)
    var single = imported
    let now = Self.start + .hours(1)
    imported.look(finding: (2...500).map { now - .days($0) }, at: now)
    single.look(finding: [nil], at: now)
    #expect(imported == single && single.postsPerDay > 0)
  }

  @Test(arguments: 1...20) func anyLooksOnAnyClockGiveAWaitWithinTheLimits(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var now = Self.start
    var rhythm = Rhythm(firstSeeing: [.distantPast, .distantFuture, nil], at: now)
    for _ in 0..<50 {
      let reach = random.chance(0.2) ? 2_000_000_000 : 10_000
      now = Date(unixSeconds: max(0, now.unixSeconds + random.int(-reach / 2...reach)))
      let dates = (0..<random.int(0...50)).map { _ in now + .seconds(random.int(-reach...reach)) }
      rhythm.look(finding: dates, at: now)
      let others = Weights().adding(random.chance(0.5) ? random.fraction() * 1000 : nil)
      let wait = rhythm.plan(on: terms(others: others), at: now).dueAt.since(now)
      #expect(wait >= .minutes(5) && wait <= .hours(3))
      #expect(rhythm.postsPerDay.isFinite && rhythm.postsPerDay >= 0)
    }
  }

  @Test(arguments: [Duration.days(4000), .days(-4000)])
  func aLeapOfTheClockDoesNotMakeABusyFeedLookQuiet(leap: Duration) {
    var now = Self.start
    var rhythm = Rhythm(firstSeeing: [], at: now)
    for _ in 0..<7 * 24 {
      now = now + .hours(1)
      rhythm.look(finding: [now], at: now)
    }
    for time in [now + leap, now] { rhythm.look(finding: [], at: time) }
    #expect(rhythm.postsPerDay > 19)
  }

  @Test(arguments: [nil, 100] as [Double?])
  func listsThatWereAddedTogetherDriftApartAndStayApartAfterASuspend(otherWeight: Double?) {
    let others = Weights().adding(otherWeight)
    var rhythms = (0..<600).map { _ in Rhythm(firstSeeing: [], at: Self.start) }
    for now in [Self.start, Self.start + .days(3)] {
      let dueTimes = rhythms.indices.map {
        rhythms[$0].plan(on: terms("subs/f\($0)", others: others), at: now).dueAt
      }
      let runs = Dictionary(grouping: dueTimes) { $0.unixSeconds / 300 }
      #expect(runs.values.allSatisfy { $0.count < 600 / 5 })
    }
  }

  @Test func aRefreshByHandKeepsTheBeatUnlessThePaceHasRisen() {
    var rhythm = Rhythm(firstSeeing: [], at: Self.start)
    let first = rhythm.plan(on: terms(), at: Self.start).dueAt
    let later = Self.start + .minutes(1)
    #expect(rhythm.plan(on: terms(), at: later).dueAt == first)
    rhythm.postsPerDay = 500
    let quiet = (0..<20).reduce(Weights()) { weights, _ in weights.adding(1) }
    #expect(rhythm.plan(on: terms(others: quiet), at: later).dueAt < later + .minutes(10))
  }

  @Test func aFeedThatPostsAtOneTimeOfDayIsAskedJustAfterIt() throws {
    let posts = (-30..<5).map { Replay.Post(at: Self.start + .days($0) + .hours(14) + .seconds(5)) }
    let requests = Replay(feeds: [posts], period: period).requests()
    let figures = try #require(Figures(of: requests, for: [posts], in: measured))
    #expect(figures.usualDelay <= .minutes(10) && figures.requestsPerFeedAndDay <= 24.4)
  }
}
