import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncEngine

struct WrongClockTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    rig.origin.serve("/u", "a body")
    try sandbox.configure([
      "a": sandbox.api("a", ["keep": "30d"]), "u": sandbox.urls("/u"),
      "f": filter(from: "a", keys: ["order_by": "id"]),
    ])
    for ids in ["1", "2"] { try await show(ids) }
  }

  private func show(_ ids: String) async throws {
    sandbox.offer("a", ids)
    try await rig.once()
  }

  @Test(arguments: [-20_000, -40, -2, 2, 40, 400])
  func whatComesAndGoesUnderItIsKeptForItsWholeTime(days: Int) async throws {
    var subscriber = Subscriber()
    _ = try subscriber.news(on: "f", of: rig)
    try await rig.withClock(offBy: .days(days)) {
      for ids in ["3", "4"] { try await show(ids) }
    }
    sandbox.fail("u")
    try await show("5")
    #expect(try rig.cache.response(for: rig.origin.url + "/u") != nil)
    #expect(try subscriber.news(on: "f", of: rig) == ["3", "4", "5"])
    #expect(try rig.entries("f")?.map(\.firstSeenAt) == Array(repeating: rig.clock.now, count: 5))
    try await rig.cron(after: .days(6))
    for _ in 1...4 { try await rig.cron(after: .days(5)) }
    #expect(try rig.ids("f") == ["1", "2", "3", "4", "5"])
    try await rig.cron(after: .days(5))
    #expect(try rig.ids("f") == ["5"])
  }

  @Test(arguments: [true, false])
  func afterALongGapNothingIsDeletedUntilAServerOrTheUserAgrees(byHand: Bool) async throws {
    rig.origin.clock.withLock { $0 = nil }
    for _ in 1...2 { try await rig.cron(after: .days(20)) }
    #expect(try sandbox.tables.entryIDs(of: "a") == ["1", "2"])
    if byHand {
      try await Pruner(store: rig.store, clock: rig.clock, log: rig.log).prune(force: true)
    } else {
      rig.origin.clock.withLock { $0 = rig.clock }
      try await rig.once()
    }
    #expect(try sandbox.tables.entryIDs(of: "a") == ["2"])
  }

  @Test func pruningByHandUnderAClockThatIsBehindShortensNothing() async throws {
    try await rig.withClock(offBy: .days(-400)) { try await rig.pruner.prune(force: true) }
    try await rig.cron(after: .days(1))
    #expect(try rig.ids("f") == ["1", "2"])
  }

  /// As on a machine that has started without the time, and asks a server of its own.
  @Test func aClockThatIsBehindShortensNothingThoughAServerSharesIt() async throws {
    let firstSeen = try rig.entries("f")?.first?.firstSeenAt
    rig.advance(.days(-400))
    for ids in ["3", "4"] { try await show(ids) }
    try await rig.cron(after: .days(401))
    #expect(try rig.ids("f") == ["1", "2", "3", "4"])
    #expect(try rig.entries("f")?.allSatisfy { $0.firstSeenAt == firstSeen } == true)
  }

  @Test func aCacheThatHasOnlyKnownASlowClockLosesNothingWhenThatIsSetRight() async throws {
    let rig = try await Rig()
    try rig.sandbox.configure(["a": rig.sandbox.api("a", ["keep": "30d"]), "f": filter(from: "a")])
    try await rig.withClock(offBy: .days(-40)) {
      for ids in ["1", "2"] {
        rig.sandbox.offer("a", ids)
        try await rig.once()
      }
    }
    try await rig.once()
    #expect(try rig.ids("f")?.sorted() == ["1", "2"])
  }

  @Test func nothingStaysInTheFutureAfterPruningUnderAClockThatIsAhead() async throws {
    try await rig.withClock(offBy: .days(400)) { try await rig.pruner.prune(force: true) }
    try await show("3")
    #expect(try rig.entries("f")?.map(\.firstSeenAt) == [rig.clock.now])
    #expect(try rig.summary("a")?.expiresAt == rig.clock.now + .days(7))
  }

  @Test(arguments: 1...5) func aClockThatNobodyVouchesForIsFollowedByADayAtMost(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let trusted = Date(unixSeconds: 1_700_000_000)
    for _ in 1...200 {
      let now = trusted + .minutes(random.int(-5000...5000))
      let wentBackAt = random.chance(0.5) ? now + .minutes(random.int(-5000...5000)) : nil
      let notes = ClockNotes(trusted: trusted, confirmed: trusted, wentBackAt: wentBackAt)
      switch ClockTrust(notes, witness: .nobody, at: now) {
      case .wasAhead, .staysBack, .wasBehind: Issue.record("times were moved on nobody's word")
      case .adopted: #expect(now > trusted && now <= trusted + .days(1))
      case .unchanged: #expect(now < trusted + .hours(1))
      case .goneBack: #expect(now < trusted)
      case .doubted(let since): #expect(since == trusted && now > trusted + .days(1))
      }
    }
  }
}
