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
  let rig: Rig
  let list: ConfiguredList

  init() async throws {
    rig = try await Rig()
    list = try #require(try rig.config().lists.first)
    _ = try await rig.makeWorker()
  }

  private func insert(_ ids: [String]) async throws {
    let now = rig.clock.now
    let batch = Batch(ids.map { Draft(Entry(id: $0, kind: .story)) })
    try await rig.store.write { [list] tables in
      let state = try tables.lists.state(of: list.name)
      let job = Job.refresh(list: list.name, .hand)
      let plan = try #require(ListPlan(job, list: list, state: state, at: now))
      let visit = Visit(
        plan: plan, checksums: [:], jobFetch: .next(), freshUntil: nil, now: now)
      try ListCommit(visit: visit, batch: batch).apply(to: tables)
    }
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
    let state = try await rig.store.read { [list] in try $0.lists.state(of: list.name) }
    let now = rig.clock.now
    let plan = try #require(
      ListPlan(.refresh(list: list.name, .hand), list: list, state: state, at: now))
    let visit = Visit(plan: plan, checksums: [:], jobFetch: .next(), freshUntil: nil, now: now)
    rig.advance(.days(7))
    try await rig.pruner.prune()
    await #expect(throws: ListCommit.listWasCleared) {
      try await rig.store.write { [list] in
        try ListRenewal(visit: visit).apply(to: $0, state: $0.lists.state(of: list.name))
      }
    }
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
