import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncTestSupport
import Testing

/// What a filter picks, and when it is built.
struct FilterTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: JSON, more: JSON = [:]) throws {
    let sources: JSON = [
      "a": sandbox.api("a"), "b": sandbox.api("b"), "f": filter(from: "a", "b", keys: keys),
    ]
    try sandbox.configure(sources.merging(more))
  }

  private func offerStories() {
    let now = rig.clock.now
    sandbox.offer(
      "a",
      [
        item(
          "rust",
          [
            "score": 10, "published_at": now - .hours(3), "tags": ["x", "y"],
            "url": "https://example.com/1",
          ]),
        item(
          "trust",
          [
            "score": 500, "published_at": now - .hours(1), "text": "Café au lait",
            "url": "https://example.com/2",
          ]),
      ])
    sandbox.offer(
      "b",
      [
        item("mentions(", ["published_at": now - .hours(2)]),
        item("future", ["score": 70, "published_at": now + .days(900)]),
      ])
  }

  private static let cases: [(JSON, String)] = [
    ([:], "future trust mentions( rust"),
    (["where": "score > 50"], "future trust"),
    (["where": "age BETWEEN 3600 AND 7200"], "trust mentions("),
    (["where": "mentions('RUST') OR MENTIONS ('lait cafe')"], "trust rust"),
    (["where": #"NOT "mentions"('rust" OR trust') AND NOT mentions(NULL)"#, "limit": 1], "future"),
    (
      ["where": "title = 'mentions(' /* it's mentions( */ OR mentions('rust') -- '"],
      "mentions( rust"
    ),
    (
      ["where": "EXISTS (SELECT 1 FROM json_each(details, '$.tags') WHERE mentions('rust'))"],
      "rust"
    ),
    (["where": "source = 'b' AND position < 4 AND refreshed_at > 0"], "mentions("),
    (["where": "mentions /* ( */ -- (\n ('rust')"], "rust"),
    (["order_by": "url", "unique": false, "where": "url NOTNULL"], "rust trust"),
    (["order_by": "position"], "rust trust mentions( future"),
    (["order_by": "score DESC NULLS FIRST", "limit": 3], "mentions( trust future"),
    (["order_by": "mentions('rust') DESC -- the rest by age"], "rust future trust mentions("),
  ]

  @Test(arguments: cases) func itsClausesPickAndOrder(keys: JSON, titles: String) async throws {
    offerStories()
    try configure(keys)
    #expect(try await rig.once().complaints == "")
    #expect(try rig.titles("f") == titles.words)
  }

  @Test func aLinkThatOneListRepeatsMergesOnlyUnderTheSameTitle() async throws {
    func episodes(_ ids: String) -> [JSON] {
      ids.words.map { item($0, ["url": "https://example.com/network"]) }
    }
    try configure(["order_by": "position", "where": "title != 'hidden'"])
    var subscriber = Subscriber()
    let steps = [
      ("a1 a2", "x", "a1 a2", "a1 a2"), ("a1 a2", "b1 hidden", "a1 a2 b1", "b1"),
      ("a1 a2 a3", "b1 b2 a2", "a1 a2 a3 b1 b2", "a3 b2"),
      ("a1 a2 a3 b2", "b1 b2 a2", "a1 a2 a3 b2 b1", ""),
    ]
    for (first, second, shown, news) in steps {
      sandbox.offer("a", episodes(first))
      sandbox.offer("b", episodes(second))
      try await rig.once()
      #expect(try rig.titles("f") == shown.words)
      #expect(try subscriber.news(on: "f", of: rig) == news.words)
    }
  }

  @Test(arguments: [false, true]) func whatOnlyTheRulesOfAnUpgradeAddDoesNotArrive(
    prunesFirst: Bool
  ) async throws {
    sandbox.offer("a", "old missed")
    sandbox.offer("b", [])
    try configure(["order_by": "position"])
    var subscriber = Subscriber()
    try await rig.once()
    _ = try subscriber.news(on: "f", of: rig)
    try sandbox.tables.takeOff(filter: "f", entry: "missed")
    try sandbox.tables.markAsJustUpgraded()
    if prunesFirst { _ = try await rig.pruner.prune(under: rig.config(), isBesideWorker: false) }
    sandbox.offer("a", "new old missed")
    try await rig.cron(after: .days(20))
    #expect(try rig.titles("f") == ["new", "old", "missed"])
    #expect(try subscriber.news(on: "f", of: rig) == ["new"])
  }

  @Test func aLinkCountsOnceAmongTheMatchesAndComesFromTheEarliestMember() async throws {
    sandbox.offer(
      "a",
      [
        item("a1", ["url": "https://example.com/1", "score": 1]),
        item("a2", ["url": "https://example.com/2", "score": 5]), item("a3"),
      ])
    sandbox.offer(
      "b",
      [
        item("b1", ["url": "http://www.example.com/1/?utm_source=b#top", "score": 7]),
        item("b2", ["url": "https://example.com/2", "score": 9]), item("b3"),
      ])
    let cases: [(JSON, String)] = [
      (["order_by": "score DESC"], "a2 a1 a3 b3"),
      (["order_by": "score DESC", "where": "score > 1", "limit": 2], "b1 a2"),
      (["order_by": "position", "unique": false], "a1 a2 a3 b1 b2 b3"),
    ]
    for (keys, titles) in cases {
      try configure(keys)
      try await rig.cron()
      #expect(try rig.titles("f") == titles.words)
    }
    #expect(rig.statuses() == [200, 200], "a new config needs no request")
  }

  @Test func anEntryOnTwoMembersIsThereOnceAndKeepsItsSource() async throws {
    sandbox.rank([1, 2])
    sandbox.rank([2, 3], in: "new")
    sandbox.offer("a", "1")
    let keys: JSON = ["unique": false, "order_by": "position"]
    try sandbox.configure([
      "f": filter(from: "hn", "a", "hn/top", keys: keys), "hn": sandbox.hackerNews(),
      "a": sandbox.api("a"),
    ])
    try await rig.once()
    let expected = ["hn 1", "hn 2", "hn 3", "a 1"]
    #expect(try rig.entries("f")?.map { "\($0.source) \($0.id)" } == expected)
    #expect(
      try sandbox.sql(
        "SELECT source || ' ' || id FROM list_entries WHERE list = 'f' ORDER BY position")
        == expected)
    #expect(try sandbox.sql("SELECT entry_count FROM lists WHERE name = 'f'") == ["4"])
  }

  @Test func refreshingAFilterOfAFilterRefreshesTheirMembersAlone() async throws {
    offerStories()
    try sandbox.configure([
      "outer": filter(from: "inner", keys: ["where": "score > 100"]),
      "inner": filter(from: "a"), "a": sandbox.api("a"), "b": sandbox.api("b"),
    ])
    try await rig.once()
    rig.statuses()
    sandbox.offer("a", [item("rust", ["score": 101])])
    #expect(try await rig.ask(.refresh("outer"))?.error == nil)
    #expect(rig.origin.takeRequests().map(\.path) == ["/a"])
    #expect(try rig.titles("outer") == ["rust"])
  }

  @Test func aStoryThatRisesOnItsOwnComesOntoAFilter() async throws {
    try sandbox.configure([
      "hn": sandbox.hackerNews(), "hot": filter(from: "hn/top", keys: ["where": "score > 900"]),
    ])
    try await rig.once()
    sandbox.change(item: 7, ["score": 901])
    try await rig.ask(.entry(source: "hn", id: "7"))
    #expect(try rig.ids("hot") == ["7"])
  }

  @Test(arguments: [
    ("score > 50", false), ("score > 50 AND age >= -score", true),
    ("score > 50 AND age >= 0", false),
    ("score > 50 AND strftime('%s', 'now') > 0", true),
  ])
  func withUnchangedMembersItIsEvaluatedOnlyIfItGoesByTheTime(
    condition: String, isEvaluated: Bool
  ) async throws {
    offerStories()
    try configure(["where": condition])
    try await rig.once()
    let before = try #require(try rig.summary("f"))
    try sandbox.tables.setScores(to: 99)
    try await rig.cron(after: .hours(1))
    let after = try #require(try rig.summary("f"))
    #expect(after.entryCount == (isEvaluated ? 4 : 2))
    #expect((after.revision > before.revision) == isEvaluated)
    #expect(after.refreshedAt == rig.clock.now && after.freshness == .fresh)
  }

  @Test func manyMembersShareARebuild() async throws {
    try sandbox.configure([
      "s": sandbox.feeds(40, posts: 1, size: 60), "f": filter(from: "s"),
    ])
    try sandbox.tables.beginCountingRebuilds(of: "f")
    try await rig.once()
    #expect(try rig.ids("f")?.count == 40)
    // On a slow machine there is one more each time that the wait has doubled.
    #expect((1...6).contains(try sandbox.tables.count(.filterRebuilds)))
  }

  @Test func aFilterThatAKillHasLeftBehindIsBuiltBeforeItsMembersChangeAgain() async throws {
    sandbox.offer("a", "1")
    sandbox.offer("b", "")
    try configure([:])
    try await rig.once()
    let cursor = try rig.cache.arrivals(on: "f", after: nil)?.cursor
    sandbox.offer("a", "2")
    try sandbox.tables.forbid(.stateOfFilter)
    #expect(try await rig.once().complaints.hasPrefix("f: cannot write"))
    try sandbox.tables.allowAll()
    sandbox.offer("a", "3")
    try await rig.once()
    #expect(try rig.cache.arrivals(on: "f", after: cursor)?.arrivals.map(\.entry.id) == ["2", "3"])
  }

  @Test func mentionsMissesNothingWhileTheIndexIsMadeAnew() async throws {
    offerStories()
    try configure([:])
    try await rig.once()
    try sandbox.tables.moveEntriesToBacklogOfIndex()
    try configure(["where": "mentions('rust')"])
    try await rig.cron()
    #expect(try rig.titles("f") == ["rust"])
    try sandbox.tables.checkSearchIndex()
  }

  @Test func aSourceMayBecomeAFilterAndBack() async throws {
    sandbox.offer("a", "1")
    sandbox.offer("b", "2")
    for (source, ids) in [
      (sandbox.api("b"), "2"), (filter(from: "a"), "1"), (sandbox.api("b"), "2"),
    ] {
      try sandbox.configure(["a": sandbox.api("a"), "x": source])
      #expect(try await rig.cron().complaints == "")
      #expect(try rig.ids("x") == [ids] && rig.ids("a") == ["1"])
    }
  }
}
