import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncEngine

/// What a commit must do, whatever source it is for.
struct CommitSpec {
  private typealias ListChange = SyncEngine.ListChange
  let rig: Rig
  let list: ConfiguredList

  init() async throws {
    rig = try await Rig()
    list = try #require(try rig.config().lists.first)
    _ = try await rig.makeWorker()
  }

  private func change(_ kind: ListChange.Kind) async throws -> ListChange {
    let now = rig.clock.now
    let plan = try await rig.store.read { [list] in
      try ListPlan(.refresh(list: list.name, .hand), list: list, in: $0, at: now)
    }
    return ListChange(
      kind, plan: try #require(plan), yield: SourceFetcher.Yield(firstFetch: .next()),
      responses: UnsavedResponses(source: nil), weights: Weights(), at: now)
  }

  private func apply(_ change: ListChange) async throws {
    try await rig.store.write { try ListChange.apply([change], to: $0) }
  }

  private func insert(_ ids: [String]) async throws {
    try await apply(change(.entries(Batch(ids.map { Draft(Entry(id: $0, kind: .story)) }))))
  }

  private func delete() async throws { try await rig.pruner.clear(["hn/top"]) }

  @Test func readsNothingFromEmptyTwice() throws {
    for _ in 1...2 { #expect(try rig.ids() == nil) }
    #expect(try rig.summary()?.freshness == .neverLoaded)
  }

  @Test func readsWhatWasInsertedTwiceWithNoSideEffect() async throws {
    try await insert(["1", "2"])
    let before = try rig.summary()
    for _ in 1...2 { #expect(try rig.ids() == ["1", "2"]) }
    #expect(try rig.summary() == before)
  }

  @Test func anInsertReplacesTheValue() async throws {
    try await insert(["1", "2"])
    try await insert(["3", "1", "3"])
    #expect(try rig.ids() == ["3", "1"])
  }

  @Test(arguments: [false, true]) func deletingLeavesNothing(afterInsert: Bool) async throws {
    if afterInsert { try await insert(["1"]) }
    for _ in 1...2 { try await delete() }
    #expect(try rig.ids() == nil)
    #expect(try rig.sandbox.sql("SELECT id FROM entries") == [])
  }

  @Test func aFailingReadFailsTwice() async throws {
    try await insert(["1"])
    try rig.sandbox.tables.damageLists()
    for _ in 1...2 { #expect(throws: CacheError.self) { try rig.ids() } }
  }

  @Test func aFailingInsertFailsTwiceAndChangesNothing() async throws {
    try await insert(["1"])
    try rig.sandbox.tables.forbid(.newPlaceOnList)
    for _ in 1...2 { await #expect(throws: Failure.self) { try await insert(["2"]) } }
    #expect(try rig.ids() == ["1"])
    #expect(try rig.sandbox.sql("SELECT id FROM entries") == ["1"])
  }

  @Test func aFailingDeleteFailsTwiceAndShowsNoPartOfTheList() async throws {
    try await insert(["1"])
    try rig.sandbox.tables.forbid(.deletionOfEntry(afterTheFirst: 0))
    for _ in 1...2 { await #expect(throws: Failure.self) { try await delete() } }
    #expect(try rig.ids() == nil)
    #expect(try rig.sandbox.sql("SELECT id FROM entries") == [])
    try rig.sandbox.tables.allowAll()
    #expect(try await rig.pruner.prune().entries == 1)
  }

  @Test func aRenewalDoesNotReviveAListThatHasExpiredWhileItWaited() async throws {
    try await insert(["1"])
    let renewal = try await change(.unchanged)
    rig.advance(.days(7))
    try await rig.pruner.prune()
    await #expect(throws: ListChange.listHasGone) { try await apply(renewal) }
  }

  @Test(arguments: [(-1, true), (0, false), (1, false)])
  func expiresAtSevenDays(offset: Int, isKept: Bool) async throws {
    try await insert(["1"])
    #expect(try rig.summary()?.freshness == .fresh)
    rig.advance(.days(7) + .seconds(offset))
    #expect(try rig.ids() == (isKept ? ["1"] : nil))
    #expect(try await rig.pruner.prune().entries == (isKept ? 0 : 1))
    #expect(try rig.summary()?.freshness == (isKept ? .stale : .expired))
  }
}
