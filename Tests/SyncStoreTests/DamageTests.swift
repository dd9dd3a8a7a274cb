import SyncCore
import SyncSQLite
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncEngine

/// A cache is given up only if it is damaged beyond its search index, and no other program's
/// checkpoint can damage it.
struct DamageTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    try sandbox.configure(["s": sandbox.feeds(3, posts: 30, size: 300)])
    try await rig.once()
  }

  private func expectTheSameCache() throws {
    #expect(!Path.exists(rig.database + ".corrupt"))
    #expect(try rig.ids("s/f0")?.count == 30)
  }

  /// This bites from SQLite 3.44 on.
  @Test func anIndexThatAnotherProcessHasMergedIsNoDamage() async throws {
    try await rig.store.checkIntegrity()
    try await sandbox.run("syncworker", "clear", "s/f1")
    try await rig.store.checkIntegrity()
    try expectTheSameCache()
    #expect(rig.warnings == [])
  }

  @Test func aDamagedIndexIsMadeAnewFromTheEntries() async throws {
    try sandbox.tables.damageSearchIndex()
    try await rig.pruner.clear(["s/f1"])
    try expectTheSameCache()
    #expect(try rig.found("f0word7").count == 1)
    #expect(rig.warnings.count == 1 && rig.warnings.joined().contains("search index"))
  }

  @Test func noOtherProcessCheckpointsDuringACommit() async throws {
    // The system's shell starts only with the system's SQLite, whichever the tests have loaded.
    let command = ShellCommand(
      """
      env -u LD_LIBRARY_PATH sqlite3 -cmd '.filectrl persist_wal 1' '\(rig.database)' \
        'PRAGMA wal_checkpoint(PASSIVE)' | tail -n 1 | cut -c 1 >>\(sandbox.folder)/busy
      """)
    try await rig.store.write { _ in try command.run(input: [], environment: .process) }
    try command.run(input: [], environment: .process)
    #expect(try File.readText(userFile: sandbox.folder + "/busy").words == ["1", "0"])
  }

  @Test func theLogStaysSmallWhilePagesAreReleased() async throws {
    try sandbox.configure([:], limits: ["max_size": "2MB"])
    try await rig.pruner.adopt(rig.config())
    try Connection(path: rig.database, .readWrite).execute(
      script: """
        CREATE TABLE early AS SELECT zeroblob(3000000); CREATE TABLE late AS SELECT zeroblob(3000000);
        DROP TABLE early; PRAGMA wal_checkpoint(TRUNCATE);
        """)
    try await rig.store.releaseFreePages()
    #expect((1..<1_000_000).contains(Path.size(rig.store.layout.wal)))
  }

  @Test func aCheckpointWaitsForAnotherWriter() throws {
    let log = WriteAheadLog(of: try Connection(path: rig.database, .readWrite))
    let other = try Connection(path: rig.database, .readWrite)
    #expect(try other.transaction { try log.checkpoint() } == false)
    #expect(try log.checkpoint())
  }
}
