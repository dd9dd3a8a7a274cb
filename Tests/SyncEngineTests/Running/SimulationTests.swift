import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncSQLite
import SyncTestSupport
import Testing

@testable import SyncSources

/// Weeks of injected time with random faults, requests and restarts. A failure names its seed as the test's argument;
/// `SIMULATION_SEEDS=100` runs more of them.
struct SimulationTests {
  @Test(arguments: 1...(Environment.process["SIMULATION_SEEDS"].flatMap { Int($0) } ?? 3))
  func invariantsHoldAfterEveryStep(seed: Int) async throws {
    var simulation = try await Simulation(seed: seed)
    for _ in 0..<150 {
      try await simulation.step()
      try simulation.checkInvariants()
    }
    try await simulation.checkRecovery()
  }
}

private struct Simulation {
  private static let quota = 60
  private let rig: Rig
  private let channel: String
  private var random: SeededGenerator
  private var pausedUntil = Date.distantPast
  /// YouTube's requests have a key, and so a limit of their own.
  private var keyPausedUntil = Date.distantPast
  private var spent: [Date: Int] = [:]
  private var last: [String: (revision: Int, content: [Int])] = [:]

  init(seed: Int) async throws {
    random = SeededGenerator(seed: seed)
    rig = try await Rig()
    channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 12) }
    rig.origin.serve("/a", "a")
    let sources: JSON = [
      "hn": rig.sandbox.hackerNews(["page_size": 5, "keep": "1d"]), "api": rig.sandbox.urls("/a"),
      "yt": rig.sandbox.youTube(["channels": "@one", "page_size": 5, "daily_quota": Self.quota]),
      "mix": filter(from: "hn", "yt/latest", "api", keys: ["where": "coalesce(score, 0) % 3 != 1"]),
      "best": filter(from: "mix", keys: ["order_by": "score DESC", "limit": 7]),
    ]
    try rig.sandbox.configure(
      sources, limits: ["max_entries": 8, "max_responses": 12, "max_age": "2d"])
  }

  mutating func step() async throws {
    rig.advance(random.chance(0.03) ? .hours(random.int(24...72)) : .minutes(random.int(1...240)))
    let start = random.int(1...100)
    rig.sandbox.rank(start..<start + 40, in: random.chance(0.5) ? "top" : "new")
    rig.sandbox.change(item: random.int(1...140), ["score": random.int(1...999)])
    if random.chance(0.2) { rig.origin.youTube.withLock { _ = $0.addVideos(1, to: channel) } }
    injectFault()
    let list = ["hn/top", "hn/new", "yt/@one", "api", "mix"][random.int(0...4)]
    switch random.int(0...9) {
    case 0: try rig.cache.submit(.refresh(list))
    case 1, 2: try rig.cache.submit(.more(list))
    case 3: try rig.cache.submit(.entry(source: "hn", id: String(random.int(1...300))))
    case 4 where random.chance(0.3) && !last.isEmpty: try await rig.pruner.clear([list])
    case 5: await rig.store.close()
    default: break
    }
    if random.chance(0.15) { try await rig.once() } else { try await rig.cron() }
  }

  private mutating func injectFault() {
    let faults = [
      Reply.hangUp, Reply("", status: 500), Reply("<html>"), Reply("null"),
      Reply("", status: 429, headers: ["Retry-After": "20000"]),
    ]
    let (fault, isFaulty) = (faults[random.int(0...4)], random.chance(0.3))
    let victim = [
      "/", "/v0/top", "/v0/item/", "/v0/item/\(random.int(1...9))", "/youtube/v3/videos", "/a",
    ][
      random.int(0...5)]
    rig.origin.interceptor.withLock { $0 = { isFaulty && $0.path.hasPrefix(victim) ? fault : nil } }
  }

  mutating func checkInvariants() throws {
    let (now, requests) = (rig.clock.now, rig.origin.takeRequests())
    #expect(requests.isEmpty || now >= pausedUntil, "a pause is honoured")
    let withKey = requests.filter { $0.path.hasPrefix("/youtube") }
    #expect(withKey.isEmpty || now >= keyPausedUntil, "a key's pause is honoured")
    let refusalsOfKey = withKey.count { $0.status == 429 }
    if refusalsOfKey > 0 { keyPausedUntil = now + .seconds(20000) }
    if requests.count(where: { $0.status == 429 }) > refusalsOfKey {
      pausedUntil = now + .seconds(20000)
    }
    // libcurl repeats a request by itself when a reused connection closes without a word.
    spent[PacificDay.containing(now).lowerBound, default: 0] += requests.count {
      $0.path.hasPrefix("/youtube") && $0.status != 0
    }
    #expect(spent.values.allSatisfy { $0 <= Self.quota }, "the quota holds")

    let status = try #require(try rig.cache.status())
    #expect(status.entries.limited <= 8 && status.responses.limited <= 12, "the limits hold")
    for list in status.lists {
      guard let entries = try rig.entries(list.name) else { continue }
      #expect(
        entries.count == list.entryCount && Set(entries.map(\.id)).count == entries.count,
        "\(list.name) is whole")
      let longestLife = Duration.days(["mix", "best"].contains(list.name) ? 3 : 2)
      #expect(
        entries.allSatisfy { now.since($0.refreshedAt) < longestLife }, "nothing expired is served")
      let present = try rig.cache.arrivals(on: list.name, after: nil)?.arrivals.map(\.entry)
      #expect(present.map(Set.init) == Set(entries), "all that is on \(list.name) has arrived")
      let content = entries.map { $0.checksum ^ Checksum($0.id).value }
      if let last = last[list.name] {
        #expect(
          list.revision >= last.revision
            && (content == last.content || list.revision > last.revision),
          "revisions follow content")
      }
      last[list.name] = (list.revision, content)
    }
    #expect(try rig.sandbox.tables.brokenRules() == [])
  }

  func checkRecovery() async throws {
    rig.origin.interceptor.withLock { $0 = nil }
    #expect(try await rig.cron(after: .days(2)).complaints == "")
    #expect(try rig.cache.status()?.isHealthy == true)
    #expect(try rig.sandbox.tables.indexesJustTheEntries())
  }
}
