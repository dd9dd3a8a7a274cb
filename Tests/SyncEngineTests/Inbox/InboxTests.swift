import Glibc
import SyncCache
import SyncCore
import SyncEngine
import SyncTestSupport
import Testing

struct InboxTests {
  let rig: Rig

  init() async throws {
    rig = try await Rig()
    try await rig.once()
    rig.statuses()
  }

  @Test func repeatedRequestsMerge() async throws {
    let tickets = try (0..<20).map { _ in try Inbox(rig.store.layout).submit(.more("hn/top")) }
    try await rig.cron()
    #expect(Set(tickets).count == 1)
    #expect(try rig.ids()?.count == 60)
  }

  @Test func junkIsDroppedWithOneLine() async throws {
    let inbox = rig.store.layout.inbox
    for number in 0..<300 { try rig.sandbox.write("{", to: "cache/cache.db-inbox/junk-\(number)") }
    try rig.sandbox.write(
      String(repeating: " ", count: 100_000), to: "cache/cache.db-inbox/request-1")
    mkfifo(inbox + "/request-2", 0o644)
    try Path.createFolder(inbox + "/request-4/full", mode: 0o755)
    symlink(rig.configPath, inbox + "/request-3")
    #expect(try await rig.ask(.refresh("nothing"))?.error?.code == .notFound)
    #expect(
      rig.warnings == [
        "dropped files from the inbox: 1 for unknown lists or sources, 304 unreadable"
      ])
    #expect(
      try await rig.sandbox.run("ls", "-A", inbox).output.words.map { $0.prefix(5) } == ["junk-"])
    #expect(Path.exists(rig.configPath))
  }

  @Test func theBacklogAndTheRateAreCapped() async throws {
    let queued = (0..<2000).count {
      (try? rig.cache.submit(.entry(source: "hn", id: String(1000 + $0)))) != nil
    }
    #expect(500...Inbox.slotCount ~= queued)
    try await rig.cron()
    #expect(rig.statuses().count == 100)
  }

  @Test func aReadersTypoIsNotCronsFailure() async throws {
    try rig.cache.submit(.entry(source: "hn", id: "abc"))
    #expect(try await rig.cron().failures.isEmpty)
  }

  @Test func readsAreCountedAndNeverFailForWantOfAnInbox() async throws {
    _ = try (rig.cache.list("hn/top"), rig.cache.list("hn/top"), rig.cache.list("nothing"))
    rig.cache.reportReads()
    try await rig.cron()
    let activity = try rig.cache.status()?.activity
    #expect([activity?.hits, activity?.misses] == [2, 1])
    rmdir(rig.store.layout.inbox)
    #expect(try rig.cache.list("hn/top") != nil)
    rig.cache.reportReads()
  }
}
