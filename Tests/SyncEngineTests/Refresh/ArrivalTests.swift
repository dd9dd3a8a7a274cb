import Dispatch
import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What counts as an arrival, as a reader with a cursor sees it.
final class ArrivalTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  private var cursors: [String: ArrivalCursor] = [:]

  init() async throws {
    rig = try await Rig()
    try configure()
    sandbox.offer("b", "")
  }

  private func configure(a: JSON = [:], filter keys: JSON = [:], limits: JSON = [:]) throws {
    try sandbox.configure(
      ["a": sandbox.api("a", a), "b": sandbox.api("b"), "f": filter(from: "a", "b", keys: keys)],
      limits: limits)
  }

  private func new(_ list: String) throws -> String {
    let batch = try rig.cache.arrivals(on: list, after: cursors[list])
    cursors[list] = batch?.cursor ?? cursors[list]
    return (batch?.arrivals ?? []).map(\.entry.id).joined(separator: " ")
  }

  /// Runs the worker, and returns what is new on `a`, which has to be new on `f` too.
  private func new(showing ids: String, after delay: Duration = .zero) async throws -> String {
    rig.advance(delay)
    sandbox.offer("a", ids)
    try await rig.once()
    let (onList, onFilter) = try (new("a"), new("f"))
    #expect(onList == onFilter)
    return onList
  }

  @Test func anEntryArrivesOnceUnlessItWasAwayForThirtyDays() async throws {
    try configure(limits: ["max_entries": 0])
    #expect(try await new(showing: "1 2") == "1 2")
    #expect(try await new(showing: "4 3 2") == "4 3")
    #expect(try await new(showing: "4 3", after: .days(2)) == "")
    #expect(try await new(showing: "1 2 3 4", after: .days(29)) == "1")
  }

  @Test func anEditIsNoArrivalButAnEntryThatRisesOntoAFilterIs() async throws {
    try configure(filter: ["where": "score > 300"])
    for (score, onFilter) in [(1, ""), (301, "1"), (302, ""), (1, ""), (400, "")] {
      sandbox.offer("a", [item("1", ["score": score])])
      try await rig.once()
      #expect(try new("f") == onFilter)
    }
    #expect(try sandbox.sql("SELECT list FROM arrivals ORDER BY seq") == ["a", "f"])
  }

  @Test func whatCameAndWentIsNewButIsNotWhereANewReaderStarts() async throws {
    #expect(try await new(showing: "1") == "1")
    for ids in ["2", "3"] {
      sandbox.offer("a", ids)
      try await rig.once()
    }
    #expect(try new("a") == "2 3")
    cursors = [:]
    #expect(try new("a") == "3" && new("a") == "")
  }

  @Test(arguments: [8, 90]) func anOutageAnnouncesNothingAgain(days: Int) async throws {
    #expect(try await new(showing: "1 2") == "1 2")
    sandbox.fail("a")
    for _ in 0..<days / 4 { try await rig.cron(after: .days(4)) }
    #expect(try sandbox.tables.entryIDs() == [] && new("f") == "")
    #expect(try await new(showing: "3 1 2") == "3")
  }

  @Test func whatWasNotReadBeforeAnOutageIsReadAfterIt() async throws {
    #expect(try await new(showing: "1") == "1")
    sandbox.offer("a", "2 1")
    try await rig.once()
    sandbox.fail("a")
    try await rig.cron(after: .days(8))
    #expect(try new("a") == "" && rig.cache.arrivals(on: "a", after: nil) == nil)
    #expect(try await new(showing: "2 1") == "2")
  }

  @Test func alsoIfTheCursorHasPassedItInTheMeantime() async throws {
    #expect(try await new(showing: "1") == "1")
    sandbox.offer("a", "2 3 1")
    try await rig.once()
    sandbox.fail("a")
    for id in ["b1", "b2"] {
      sandbox.offer("b", id)
      try await rig.cron(after: .days(8))
      #expect(try new("f") == id)
      cursors["f"] = ArrivalCursor(try #require(cursors["f"]).description)
    }
    for (ids, expected) in [("3 1", "3"), ("4 2 3 1", "2 4"), ("2 3", "")] {
      sandbox.offer("a", ids)
      try await rig.once()
      #expect(try new("f") == expected)
    }
  }

  @Test(arguments: [false, true])
  func orIfItWasAwayAtTheFirstRead(isWorkerRunning: Bool) async throws {
    try configure(a: ["max_age": "1h"])
    for ids in ["gone", "1"] {
      sandbox.offer("a", ids)
      sandbox.offer("b", "b-\(ids)")
      try await rig.once()
    }
    sandbox.fail("a")
    rig.advance(.hours(2))
    if isWorkerRunning { try await rig.cron() }
    #expect(try new("f") == "b-1" && new("f") == "")
    sandbox.offer("a", "1")
    try await rig.once()
    #expect(try new("f") == "1")
  }

  @Test func aFirstReadOfAClearedListsFilterSkipsNothing() async throws {
    try sandbox.configure([
      "s": sandbox.feeds(2, posts: 2, size: 60), "f": filter(from: "s/f0"),
    ])
    try await rig.once()
    try await rig.pruner.clear(["s/f0"])
    #expect(try new("f") == "")
    try await rig.once()
    #expect(try new("f").words.count == 2)
  }

  @Test func anotherListsCursorSkipsNothing() async throws {
    #expect(try await new(showing: "1") == "1")
    cursors["a"] = cursors["f"]
    #expect(try new("a") == "1")
  }

  @Test(arguments: [["limit": 1] as JSON, ["where": "position <= 1"] as JSON])
  func oldEntriesThatFillInForASlowMemberDoNotArrive(keys: JSON) async throws {
    try sandbox.configure([
      "a": sandbox.api("a"), "b": sandbox.api("b"), "f": filter(from: "b", "a", keys: keys),
    ])
    sandbox.offer("a", [item("old", ["published_at": rig.clock.now - .days(900)])])
    sandbox.offer("b", "recent")
    try await rig.once()
    #expect(try new("f") == "recent")
    rig.advance(.days(8))
    let gate = DispatchSemaphore(value: 0)
    sandbox.origin.route("/b") { _ in
      gate.wait()
      return Reply([item("recent")].json.text)
    }
    let run = Task { [rig] in try await rig.once() }
    try await eventually { try rig.ids("f") == ["old"] }
    gate.signal()
    #expect(try await run.value.complaints == "")
    #expect(try rig.ids("f") == ["recent"] && new("f") == "")
  }

  @Test func aLinkThatAnEditHasGivenCountsAsArrived() async throws {
    for url in ["https://example.com/draft", "https://example.com/final"] {
      sandbox.offer("a", "")
      sandbox.offer("b", [item("post", ["url": url])])
      try await rig.once()
    }
    #expect(try new("f") == "post")
    sandbox.offer("a", [item("story", ["url": "https://example.com/final"])])
    try await rig.once()
    #expect(try rig.ids("f") == ["story"] && new("f") == "")
  }

  @Test func anotherAccountAnnouncesOnlyWhatIsNew() async throws {
    try configure(a: ["headers": ["Authorization": "one"] as JSON])
    #expect(try await new(showing: "private-id 1") == "private-id 1")
    try configure(a: ["headers": ["Authorization": "two"] as JSON])
    #expect(try await new(showing: "2 1") == "2")
    #expect(
      try sandbox.sql("SELECT id FROM arrivals WHERE list = 'a' ORDER BY seq")
        == ["private-id", "1", "2"])
  }

  @Test(arguments: [true, false]) func aLinkFromElsewhereIsNoArrivalUnderUnique(isUnique: Bool)
    async throws
  {
    try configure(filter: ["unique": isUnique])
    sandbox.offer("a", "")
    sandbox.offer("b", [item("post", ["url": "https://example.com/x"])])
    try await rig.once()
    #expect(try new("f") == "post")
    sandbox.offer("a", [item("story", ["url": "http://www.example.com/x/"])])
    try await rig.once()
    #expect(try rig.ids("f")?.first == "story" && new("f") == (isUnique ? "" : "story"))
    #expect(try rig.cache.arrivals(on: "f", after: nil)?.arrivals.last?.entry.id == "story")
  }

  @Test func eachEpisodeArrivesThoughTheyAllLinkToTheShow() async throws {
    var episodes: [JSON] = []
    for id in ["1", "2", "3"] {
      episodes.insert(item(id, ["url": "https://example.com/show"]), at: 0)
      sandbox.offer("a", episodes)
      try await rig.once()
      #expect(try new("f") == id)
    }
  }

  @Test(arguments: [[], ["a"]]) func clearForgetsThemAndACursorOutlivesIt(names: [String])
    async throws
  {
    #expect(try await new(showing: "1 2") == "1 2")
    try await rig.pruner.clear(names)
    #expect(try sandbox.tables.count(.arrivals) == 0)
    #expect(try await new(showing: "1 2") == "1 2")
  }

  @Test(arguments: [1, -3600]) func aCursorSkipsNothingInARebuiltFile(seconds: Int) async throws {
    #expect(try await new(showing: "1") == "1")
    let seq = try #require(try rig.cache.arrivals(on: "a", after: nil)?.arrivals.first).seq
    #expect(seq >= rig.clock.now.unixSeconds * 1_000_000)
    rig.cache.close()
    try FileManager.default.removeItem(atPath: Path.folder(of: sandbox.database))
    #expect(try await new(showing: "2 1", after: .seconds(seconds)) == "2 1")
    let bySeqAlone = try rig.cache.arrivals(on: "a", after: ArrivalCursor(after: seq))
    #expect(bySeqAlone?.arrivals.count == (seconds > 0 ? 2 : 0))
  }

  @Test func seqGrowsWhenTheClockGoesBack() async throws {
    #expect(try await new(showing: "1") == "1")
    #expect(try await new(showing: "2", after: .hours(-5)) == "2")
  }

  @Test func anEntryThatTakesADeletedOnesKeyIsNotTakenForIt() async throws {
    try configure(limits: ["max_entries": 0])
    #expect(try await new(showing: "") == "")
    for ids in ["1", ""] {
      sandbox.offer("a", ids)
      try await rig.once()
    }
    sandbox.offer("b", "other")
    try await rig.once()
    #expect(try new("a") == "" && new("f") == "other")
  }

  @Test func theMemoryOfDeletedEntriesEndsWithTime() async throws {
    try configure(limits: ["max_entries": 0])
    for ids in ["1 2 3", "3"] { _ = try await new(showing: ids) }
    for _ in 1...5 { _ = try await new(showing: "3", after: .days(6)) }
    #expect(try sandbox.tables.count(.arrivals) == 2)
  }

  @Test func soItDoesForLackOfRoomAndTheLatestStay() async throws {
    try sandbox.configure(["a": sandbox.api("a")], limits: ["max_entries": 0, "max_size": "1MB"])
    for round in 0..<6 {
      sandbox.offer("a", (0..<500).map { ["id": "\(round)-\($0)"] })
      #expect(try await rig.cron(after: .days(1)).complaints == "")
    }
    try await rig.cron(after: .days(1))
    #expect(try sandbox.tables.count(.arrivals) == 1500)
    _ = try new("a")
    sandbox.offer("a", "4-0 0-0")
    try await rig.once()
    #expect(try new("a") == "0-0")
  }
}
