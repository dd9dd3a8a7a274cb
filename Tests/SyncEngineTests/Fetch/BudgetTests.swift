import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

@testable import SyncEngine

@Loop struct BudgetTests {
  /// What some tasks have been given so far.
  @Loop private final class Holders {
    var permits: [(name: String, permit: Permit)] = []
    var tasks: [Task<Void, Never>] = []

    var names: [String] { permits.map(\.name) }

    func start(_ name: String, _ take: @escaping @Loop () async throws -> Permit) async {
      tasks.append(
        Loop.start { [self] in
          if let permit = try? await take() { permits.append((name, permit)) }
        })
      await settle()
    }

    func release(at index: Int) async {
      permits.remove(at: index).permit.release()
      await settle()
    }

    /// All that happens here is on the loop, and takes a few of its turns.
    func settle() async {
      for _ in 1...5 { await Loop.start {}.value }
    }
  }

  private let holders = Holders()

  @Test func slowHostsLeavePlacesForTheNext() async {
    let share = FairShare(places: 16)
    for host in ["a", "b", "c"] {
      for _ in 1...20 { await holders.start(host) { try await share.take(for: host) } }
    }
    await holders.start("quick") { try await share.take(for: "quick") }
    let counts = ["a", "b", "c", "quick"].map { host in holders.names.count { $0 == host } }
    #expect(counts == [8, 4, 2, 1])
    for task in holders.tasks { task.cancel() }
  }

  @Test(arguments: 1...10) func everyWaiterGetsAPlaceAndNoneIsLostToACancellation(seed: Int) async {
    var random = SeededGenerator(seed: seed)
    let share = FairShare(places: 6)
    for _ in 1...60 {
      let host = "\(random.int(1...4))"
      await holders.start(host) { try await share.take(for: host) }
      if random.chance(0.2) { holders.tasks.randomElement(using: &random)?.cancel() }
      if random.chance(0.4) { await holders.release(at: random.int(0...holders.permits.count - 1)) }
      #expect(holders.permits.count <= 6)
    }
    while !holders.permits.isEmpty { await holders.release(at: 0) }
    for task in holders.tasks { await task.value }
    for host in 1...7 { await holders.start("new") { try await share.take(for: "new \(host)") } }
    #expect(holders.permits.count == 6)
    holders.tasks.last?.cancel()
  }

  @Test func largeBodiesTakeTurnsAndSmallOnesPassThem() async {
    let budget = ByteBudget()
    let sizes = ["first": 10_000_000, "oversized": 90_000_000, "third": 1_000_000, "small": 1000]
    for name in ["first", "oversized", "third", "small"] {
      await holders.start(name) { try await budget.take(sizes[name] ?? 0) }
    }
    #expect(holders.names == ["first", "small"])
    await holders.release(at: 0)
    #expect(holders.names == ["small", "oversized"])
    await holders.release(at: 1)
    #expect(holders.names == ["small", "third"])
  }

  @Test func aJobThatWaitsForAServerHoldsNoBytes() async throws {
    let budget = ByteBudget()
    let account = BodyAccount(budget)
    account.settle(try await account.admit(bodyOf: 15_000_000))
    await holders.start("other") { try await budget.take(15_000_000) }
    #expect(holders.names == [])
    await account.waiting { await holders.settle() }
    #expect(holders.names == ["other"])
  }

  @Test(arguments: [64, 256, 1024, 16384]) func thePlanStaysWithinTheLimit(limit: Int) {
    let plan = DescriptorPlan(limit: limit)
    #expect(plan.requests * 4 + plan.keptConnections + 40 <= limit)
    #expect(limit < 1024 || plan.requests >= 2 * 64, "Hacker News gets all of its connections")
  }
}
