import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncStore

/// What some lists come to when a worker loads them, into a cache of its own that is then deleted.
struct Trial {
  /// Of the lists to show, those that have loaded.
  let pages: [Page]
  let failures: [Failure]

  init(
    fetching fetched: [ConfiguredList], showing shown: [ConfiguredList], under config: Config,
    invocation: Invocation, log: Log
  ) throws {
    let folder = try ScratchFolder(in: invocation.environment["TMPDIR"] ?? "/tmp")
    defer { folder.remove() }
    let path = Path.join(folder.path, "cache.db")
    let output = CycleOutput(
      isQuiet: invocation.has(.quiet), logsJSON: invocation.value(.logFormat) == "json")
    let report = try Loop.wait {
      let store = try await Store(StoreLocation(path: path), log: log)
      let services = Services(
        store: store, client: try invocation.makeClient(log: log), clock: .system, log: log)
      services.prefetches = false
      let worker = try await Worker(config: config, services: services)
      let report = try await output.showing(progress: { worker.progress }) {
        try await worker.runOnce(.lists(fetched))
      }
      await store.close()
      return report
    }
    let reader = try CacheReader(path: path)
    defer { reader.close() }
    pages = try shown.compactMap { try reader.uncountedList($0.name, page: nil) }
    failures = report.failures
  }
}
