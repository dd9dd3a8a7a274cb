import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncSQLite
import SyncSources
import SyncTestSupport
import Testing

/// What the store must do, whatever fills it.
struct StoreSpec {
  let rig: Rig
  let source: ConfiguredSource

  init() throws {
    rig = try Rig()
    let config = try rig.config()
    source = try #require(config.sources.first)
    try rig.store.write { [rig] in try $0.adopt(config, at: rig.clock.now) }
  }

  private func insert(_ ids: [String]) throws {
    let now = rig.clock.now
    let lifetime = Lifetime(
      refreshedAt: now, staleAt: now + .minutes(10), expiresAt: now + source.schedule.maxAge)
    let batch = Batch(ids.map { Entry(id: $0, kind: .story) })
    let list = try #require(source.lists.first)
    try rig.store.write {
      try $0.publish(
        Publication(batch: batch, purpose: .replace(pages: 1), lifetime: lifetime), to: list,
        schedule: source.schedule)
    }
  }

  private func delete() throws { try rig.store.write { try $0.clear("hn/top") } }

  private func sabotage(_ script: String) throws {
    try rig.store.write { try $0.execute(script: script) }
  }

  @Test func readsNothingFromEmptyTwice() throws {
    for _ in 1...2 { #expect(try rig.ids() == nil) }
    #expect(try rig.summary()?.freshness == .neverLoaded)
  }

  @Test func readsWhatWasInsertedTwiceWithNoSideEffect() throws {
    try insert(["1", "2"])
    let before = try rig.summary()
    for _ in 1...2 { #expect(try rig.ids() == ["1", "2"]) }
    #expect(try rig.summary() == before)
  }

  @Test func anInsertReplacesTheValue() throws {
    try insert(["1", "2"])
    try insert(["3", "1"])
    #expect(try rig.ids() == ["3", "1"])
  }

  @Test(arguments: [false, true]) func deletingLeavesNothing(afterInsert: Bool) throws {
    if afterInsert { try insert(["1"]) }
    for _ in 1...2 { try delete() }
    #expect(try rig.ids() == nil)
    #expect(try rig.sandbox.sql("SELECT id FROM entries") == [])
  }

  @Test func aFailingReadFailsTwice() throws {
    try insert(["1"])
    try sabotage("DROP TABLE listing")
    for _ in 1...2 { #expect(throws: CacheError.self) { try rig.ids() } }
  }

  @Test func aFailingInsertFailsTwiceAndChangesNothing() throws {
    try insert(["1"])
    try sabotage("CREATE TRIGGER no BEFORE INSERT ON listing BEGIN SELECT raise(FAIL, 'no'); END")
    for _ in 1...2 { #expect(throws: Failure.self) { try insert(["2"]) } }
    #expect(try rig.ids() == ["1"])
    #expect(try rig.sandbox.sql("SELECT id FROM entries") == ["1"])
  }

  @Test func aFailingDeleteFailsTwiceAndChangesNothing() throws {
    try insert(["1"])
    try sabotage("CREATE TRIGGER no BEFORE DELETE ON entry BEGIN SELECT raise(FAIL, 'no'); END")
    for _ in 1...2 { #expect(throws: Failure.self) { try delete() } }
    #expect(try rig.ids() == ["1"])
  }

  @Test func writesAreSerialAndInOrder() async throws {
    let other = try Store(Store.Location(path: rig.database), clock: rig.clock, log: rig.log)
    try sabotage("CREATE TABLE turn (number)")
    _ = try await Array(0..<100).concurrentMap(width: 4) { index in
      try (index % 2 == 0 ? rig.store : other).write {
        try $0.run("INSERT INTO turn VALUES (?)", try $0.int("SELECT count(*) FROM turn"))
      }
    }
    #expect(try rig.sandbox.sql("SELECT number FROM turn ORDER BY rowid") == (0..<100).ids)
  }

  @Test(arguments: [(-1, true), (0, false), (1, false)]) func expiresAtSevenDays(
    offset: Int, isKept: Bool
  ) throws {
    try insert(["1"])
    #expect(try rig.summary()?.freshness == .fresh)
    rig.advance(.days(7) + .seconds(offset))
    #expect(try rig.ids() == (isKept ? ["1"] : nil))
    #expect(try rig.store.prune().entries == (isKept ? 0 : 1))
    #expect(try rig.summary()?.freshness == (isKept ? .stale : .expired))
  }
}
