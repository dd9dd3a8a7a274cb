import SyncCache
import SyncCore
import SyncEngine
import SyncTestSupport
import Testing

/// A filter whose members or own clauses fail, and one whose entries go from under it.
struct FilterTroubleTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    rig.sandbox.offer("a", "a1 a2")
    rig.sandbox.offer("b", "b1 b2")
  }

  private func configure(a: JSON = [:], filter keys: JSON = [:], limits: JSON = [:]) throws {
    let ordered = (["order_by": "position"] as JSON).merging(keys)
    try sandbox.configure(
      [
        "a": sandbox.api("a", a), "b": sandbox.api("b"), "f": filter(from: "a", "b", keys: ordered),
      ],
      limits: limits)
  }

  private func positions() throws -> [String] {
    try sandbox.sql("SELECT position || id FROM list_entries WHERE list = 'f' ORDER BY position")
  }

  @Test func itIsStaleAndFailingOnlyWhenAllOfItsMembersAre() async throws {
    try configure()
    try await rig.once()
    sandbox.fail("a")
    try await rig.cron(after: .hours(2))
    #expect(try rig.summary("f")?.freshness == .fresh && rig.summary("f")?.lastError == nil)
    sandbox.fail("b")
    try await rig.cron(after: .hours(2))
    #expect(try rig.summary("f")?.freshness == .stale)
    #expect(try rig.summary("f")?.lastError == "a: HTTP 500")
    #expect(try rig.ids("f")?.count == 4)
    try await rig.cron(after: .days(7))
    #expect(try rig.summary("f")?.freshness == .expired)
    try await rig.pruner.clear(["b"])
    #expect(try rig.summary("f")?.lastError == "a: HTTP 500")
  }

  @Test func withNoWorkerItHidesEachMemberAsThatExpires() async throws {
    sandbox.offer("b", (1...31).map { item("b\($0)") })
    try configure(a: ["max_age": "1h"])
    try await rig.once()
    #expect(try rig.cache.list("f")?.tier == .disk && rig.cache.list("f")?.tier == .memory)
    rig.advance(.hours(1))
    #expect(try rig.ids("f") == (1...31).map { "b\($0)" })
    #expect(try rig.summary("f")?.entryCount == 31)
    #expect(try rig.cache.list("f", page: 2)?.entries.map(\.id) == ["b31"])
    rig.advance(.days(7))
    #expect(try rig.ids("f") == nil)
  }

  @Test func theViewsHideThemTooAndPruningClosesTheGaps() async throws {
    // The views go by the real clock.
    rig.advance(.hours(-2))
    try configure(a: ["max_age": "1h"])
    try await rig.once()
    #expect(try positions() == ["3b1", "4b2"])
    #expect(try sandbox.sql("SELECT entry_count FROM lists WHERE name = 'f'") == ["2"])
    rig.advance(.hours(2))
    #expect(try await rig.pruner.prune().entries == 2)
    #expect(try positions() == ["1b1", "2b2"])
  }

  @Test func aLowerMaxAgeHoldsOnItAtOnce() async throws {
    try configure()
    try await rig.once()
    try configure(a: ["max_age": "1h"])
    _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: true)
    rig.advance(.hours(1))
    #expect(try rig.ids("f") == ["b1", "b2"])
  }

  @Test func whatIsClearedLeavesItAndTheNextRunFillsItUp() async throws {
    try configure(filter: ["limit": 3])
    try await rig.once()
    let revision = try #require(try rig.summary("f")).revision
    try await rig.pruner.clear(["a"])
    #expect(try positions() == ["1b1"])
    #expect(try #require(try rig.summary("f")).revision > revision)
    sandbox.fail("a")
    try await rig.cron()
    #expect(try positions() == ["1b1", "2b2"])
    try await rig.pruner.clear(["b"])
    #expect(try rig.summary("f")?.freshness == .neverLoaded)
    sandbox.fail("b")
    try await rig.cron()
    #expect(try rig.summary("f")?.freshness == .neverLoaded)
  }

  @Test func clearingOneFeedLeavesTheOthersInLatest() async throws {
    try sandbox.configure(["s": sandbox.feeds(2, posts: 2, size: 60)])
    try await rig.once()
    try await rig.pruner.clear(["s/f0"])
    #expect(
      try sandbox.sql("SELECT position FROM list_entries WHERE list = 's/latest'") == ["1", "2"])
  }

  @Test func clearingItLeavesItsMembersEntries() async throws {
    try configure()
    try await rig.once()
    try await rig.pruner.clear(["f"])
    #expect(try rig.ids("f") == nil && rig.ids("a") == ["a1", "a2"])
    try await rig.cron()
    #expect(try rig.ids("f")?.count == 4)
  }

  @Test func itKeepsNoListFromGivingUpItsRoom() async throws {
    sandbox.publish("large", posts: 1...20, size: 20_000)
    sandbox.publish("small", posts: 1...5, size: 2000)
    let sources: JSON = [
      "s": try sandbox.subscriptions(["large", "small"]),
      "f": filter(from: "s", keys: ["limit": 4, "order_by": "position"]),
    ]
    try sandbox.configure(sources)
    try await rig.once()
    try sandbox.configure(sources, limits: ["max_size": "700KB"])
    #expect(try await rig.cron().complaints.hasPrefix("s/large: left out"))
    #expect(try rig.entries("f") == rig.entries("s/small").map { Array($0.prefix(4)) })
  }

  @Test func norDoesWhatHasLeftItsMembersPushThemOut() async throws {
    let sources: JSON = [
      "s": try sandbox.feeds(8, posts: 10, size: 10_000), "f": filter(from: "s"),
    ]
    try sandbox.configure(sources, limits: ["max_size": "3300KB"])
    #expect(try await rig.once().complaints == "")
    for number in 0..<8 { sandbox.publish("f\(number)", posts: 11...20, size: 10_000) }
    #expect(try await rig.once().complaints == "")
    #expect(try rig.ids("f")?.count == 80)
  }

  @Test func oneThatHasFailedIsNotServedFromMemoryOnceItHasExpired() async throws {
    try configure(filter: ["where": "json(coalesce(text, '1'))"])
    try await rig.once()
    sandbox.offer("a", [item("a1"), item("a2"), item("a3", ["text": "{"])])
    try await rig.cron(after: .days(1))
    #expect(try rig.ids("f")?.count == 4)
    rig.advance(.days(6))
    #expect(try rig.ids("f") == nil)
  }

  @Test func aClauseThatFailsKeepsTheLastGoodListAndFailsNoMember() async throws {
    try configure(filter: ["where": "json_valid(json(coalesce(text, '1')))"])
    try await rig.once()
    sandbox.offer("a", [item("a3", ["text": "{"])])
    let complaint = #"f: "where" or "order_by" failed: malformed JSON"#
    #expect(try await rig.once().complaints == complaint)
    #expect(try rig.ids("f") == ["a1", "a2", "b1", "b2"])
    #expect(try await rig.ask(.refresh("a"))?.error == nil)
    #expect(try await rig.ask(.refresh("f"))?.error?.description == complaint)
    try await rig.cron(after: .hours(2))
    #expect(try rig.summary("f")?.freshness == .stale)

    sandbox.offer("a", "a4")
    #expect(try await rig.once().complaints == "")
    #expect(try rig.ids("f") == ["a4", "b1", "b2"] && rig.summary("f")?.lastError == nil)
  }

  @Test func aNewConfigThatFailsIsReportedOnce() async throws {
    try configure()
    try await rig.once()
    try configure(filter: ["where": "length(hex(zeroblob(60000000))) > 0", "order_by": JSON.null])
    #expect(try await rig.cron().complaints == #"f: "where" failed: string or blob too big"#)
    #expect(try await rig.cron().complaints == "")
    #expect(try rig.ids("f")?.count == 4 && rig.summary("f")?.lastError != nil)
  }

  @Test func anEndlessClauseIsStoppedAndThenLeftAloneForAWhile() async throws {
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
    let condition = "CASE WHEN id = 'slow' THEN (\(endless) SELECT count(*) FROM n) ELSE 1 END"
    try configure(filter: ["where": condition])
    let config = try rig.config()
    let worker = try await rig.makeWorker(config)
    _ = try await worker.runOnce(.due)
    for ids in ["slow", "quick"] {
      sandbox.offer("a", ids)
      #expect(try await worker.runOnce(.lists(config.lists)).complaints.contains("more than 5"))
      #expect(try rig.ids("f")?.count == 4 && rig.ids("a") == [ids])
    }
  }
}
