import FoundationEssentials
import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

@testable import SyncEngine

/// A filter that looks only at what has changed comes to what a look at everything gives.
/// `SIMULATION_SEEDS=100` runs more seeds.
struct FilterUpdateTests {
  @Test(arguments: 1...(Environment.process["SIMULATION_SEEDS"].flatMap { Int($0) } ?? 3))
  func anUpdateGivesTheEntriesAndArrivalsOfAWholeEvaluation(seed: Int) async throws {
    var simulation = try await FilterSimulation(seed: seed)
    for _ in 0..<25 { try await simulation.step() }
  }

  @Test func theChangesThatAQuietFilterHasYetToSeeTakeNoRoomFromAList() async throws {
    let rig = try await Rig()
    rig.sandbox.offer("quiet", "q")
    try rig.sandbox.configure(
      [
        "busy": rig.sandbox.api("busy"), "quiet": rig.sandbox.api("quiet"),
        "f": filter(from: "quiet"),
      ],
      limits: ["max_size": "700KB"])
    for round in 1...40 {
      rig.sandbox.offer("busy", (1...300).map { item("\($0)", ["score": round]) })
      #expect(try await rig.once().complaints == "")
    }
  }

  @Test func whatIsShownWhileAMemberIsAwayCountsAsHavingEnteredOnce() async throws {
    let rig = try await Rig()
    rig.sandbox.offer("a", "x y")
    try rig.sandbox.configure([
      "a": rig.sandbox.api("a"), "slow": rig.sandbox.api("slow"),
      "f": filter(from: "a", "slow", keys: ["limit": 5]),
    ])
    rig.sandbox.offer("slow", "")
    let isReleased = Mutex(false)
    rig.origin.interceptor.withLock {
      $0 = { request in
        while request.path == "/slow", !isReleased.current { usleep(10_000) }
        return nil
      }
    }
    async let report = rig.once()
    try await eventually { try rig.ids("f")?.count == 2 }
    let shown = try rig.cache.outlines(of: "f").map(\.enteredCount)
    isReleased.withLock { $0 = true }
    #expect(try await report.complaints == "")
    #expect(try shown == [2] && rig.cache.outlines(of: "f").map(\.enteredCount) == [2])
  }

  @Test(arguments: 1...100) func eachNewcomerIsPlacedWhereASortPutsIt(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let all = Array(0..<random.int(1...3000))
    let share = [0.001, 0.05, 0.9][seed % 3]
    let newcomers = all.filter { _ in random.chance(share) }
    let order = Set(all).subtracting(newcomers).sorted()
    var rounds = 0
    let depths = Placement.depths(of: newcomers, inOrderOf: order.count) { indices in
      indices.map { order[$0] }
    } sort: {
      rounds += 1
      return $0.sorted()
    }
    #expect(depths == newcomers.enumerated().map { $1 - $0 })
    #expect(rounds <= 8)
  }

  @Test func anOrderThatTheSortDoesNotBearOutGivesNoPlaces() {
    let depths = Placement.depths(of: [5], inOrderOf: 2) { _ in
      [9, 1]
    } sort: {
      $0.sorted()
    }
    #expect(depths == nil)
  }
}

private struct FilterSimulation {
  /// `@` stands for nothing in a filter, and for `-whole` in its twin.
  private static let rules: [(name: String, from: [String], keys: JSON)] = [
    ("all", ["a", "b", "c"], [:]),
    ("top", ["b", "a"], ["limit": 5, "order_by": "score DESC"]),
    ("many", ["a", "b", "c"], ["limit": 150, "order_by": "score % 7, title", "unique": false]),
    ("recent", ["c", "a"], ["where": "age < '6h' OR age BETWEEN '1d' AND 2 * 86400"]),
    ("listed", ["c", "b"], ["order_by": "position DESC", "where": "score > 20", "limit": 200]),
    ("word", ["a", "b", "c"], ["where": "mentions('t1') OR NOT mentions('common')"]),
    ("nested", ["top@", "recent@"], ["order_by": "age > '3h', position", "limit": 20]),
  ]

  private let rig: Rig
  private var random: SeededGenerator
  private var items: [String: [JSON]] = [:]
  private var departed: [String: [JSON]] = [:]
  private var itemCount = 0
  private var cursors: [String: ArrivalCursor] = [:]

  init(seed: Int) async throws {
    random = SeededGenerator(seed: seed)
    rig = try await Rig()
    for (name, count) in [("a", 450), ("b", 200), ("c", 20)] {
      items[name] = (0..<count).map { _ in newItem() }
    }
    var sources = [
      JSON.Member("a", rig.sandbox.api("a", ["keep": "9h"])),
      JSON.Member("b", rig.sandbox.api("b")),
      JSON.Member("c", rig.sandbox.api("c", ["keep": "30d"])),
    ]
    for rule in Self.rules {
      // A query that reads `refreshed_at` is always evaluated as a whole.
      let condition = "(\(rule.keys["where"].string ?? "1")) AND refreshed_at NOTNULL"
      for (suffix, keys) in [("", rule.keys), ("-whole", rule.keys.merging(["where": condition]))] {
        let from = rule.from.map { $0.replacing("@", with: suffix) }
        sources.add(rule.name + suffix, keys.merging(["type": "filter", "from": from]))
      }
    }
    try rig.sandbox.configure(.object(sources), limits: ["max_age": "8h"])
    try await run()
  }

  mutating func step() async throws {
    rig.advance(.minutes(random.chance(0.2) ? random.int(100...400) : random.int(1...30)))
    try checkReaders()
    for _ in 0..<random.int(0...8) { change(["a", "b", "c"][random.int(0...2)]) }
    // This uses up the reserves.
    if random.chance(0.08) { items["a"]?.removeAll { $0["score"].int ?? 0 > 30 } }
    if random.chance(0.2) { try await rig.pruner.prune(force: true) }
    try await run()
  }

  private mutating func change(_ name: String) {
    guard var list = items[name], !list.isEmpty else { return }
    let index = random.int(0...list.count - 1)
    switch random.int(0...7) {
    case 0: list.insert(newItem(), at: 0)
    case 1: list.insert(newItem(), at: index)
    case 2: departed[name, default: []].append(list.remove(at: index))
    case 3: list.insert(contentsOf: departed.removeValue(forKey: name) ?? [], at: index)
    case 4: list.swapAt(index, random.int(0...list.count - 1))
    case 5: list[index] = list[index].merging(["score": random.int(0...120)])
    case 6: list[index] = list[index].merging(["url": newItem()["url"]])
    default: list[index] = newItem().merging(["id": list[index]["id"]])
    }
    items[name] = list
  }

  /// Many share a date, a score, a title or a link.
  private mutating func newItem() -> JSON {
    itemCount += 1
    let age = Duration.hours(random.int(0...60))
    return [
      "id": "i\(itemCount)", "title": "t\(random.int(1...4))", "score": random.int(0...100),
      "text": random.chance(0.9) ? "common" : "rare",
      "url": random.chance(0.1) ? nil : "https://example.com/\(random.int(1...900))",
      "published_at": random.chance(0.3) ? nil : rig.clock.now - age,
    ]
  }

  private mutating func run() async throws {
    for (name, list) in items { rig.sandbox.offer(name, list) }
    try #require(try await rig.once().complaints == "")
    for name in Self.rules.map(\.name) {
      try #require(try rig.ids(name) == rig.ids(name + "-whole"), "\(name)")
      try #require(try news(on: name) == news(on: name + "-whole"), "\(name)")
    }
    let rows = try rig.sandbox.sql(
      "SELECT position || id FROM list_entries WHERE list = 'all' ORDER BY position")
    try #require(try rows == zip(1..., rig.ids("all") ?? []).map { "\($0)\($1)" })
    #expect(try rig.tables.brokenRules() == [])
  }

  /// With no worker running, entries have expired from under the counts and the positions.
  private func checkReaders() throws {
    let shown = try rig.tables.entryIDs(lastingBeyond: rig.clock.now)
    #expect(try rig.cache.status()?.entries.total == shown.count)
    let ids = try rig.ids("all") ?? []
    #expect(try ids.allSatisfy(Set(shown).contains) && rig.summary("all")?.entryCount == ids.count)
    let size = try #require(try rig.summary("all")).pageSize
    let page = try rig.cache.list("all", page: 12)?.entries.map(\.id) ?? []
    #expect(page == Array(ids.dropFirst(11 * size).prefix(size)))
  }

  private mutating func news(on list: String) throws -> [String] {
    let batch = try rig.cache.arrivals(on: list, after: cursors[list])
    cursors[list] = batch?.cursor
    return batch?.arrivals.map(\.entry.id) ?? []
  }
}
