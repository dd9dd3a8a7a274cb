import SyncEngine
import SyncStore
import SyncTestSupport
import Testing

struct OverlapTests {
  let sandbox: Sandbox

  init() async throws {
    sandbox = try Sandbox()
    try await sandbox.run("syncworker", "once")
  }

  @Test func aRunTakesOverFromAWorkerThatEndsWithoutAnswering() async throws {
    let environment = try await sandbox.preloading("slow-waker")
    var otherWorker: WorkerLock? = WorkerLock(StoreLocation(path: sandbox.database))
    try #require(try otherWorker?.acquire() == true)
    sandbox.rank(2...31)

    let run = try Child(["syncworker", "once", "--quiet"], in: sandbox, environment: environment)
    // Once it watches the cache, it is waiting for an answer.
    try await eventually { try run.openFiles().contains("anon_inode:inotify") }
    otherWorker = nil

    let result = try await run.finish()
    #expect(result.errors == "")
    #expect(result.code == 0)
    #expect(try sandbox.ids() == (2...31).ids)
  }
}
