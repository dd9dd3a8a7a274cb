import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncHTTP
import SyncStore

/// The one place where the parts are wired together.
struct Setup: Sendable {
  let invocation: Invocation
  let config: Config
  let location: StoreLocation
  let log: Log

  init(_ invocation: Invocation, readsSources: Bool = true, log: Log? = nil) throws {
    let environment = invocation.environment
    self.invocation = invocation
    self.log = try log ?? invocation.log()
    config = try Config.load(
      invocation.value(.config), environment: environment, readsSources: readsSources)
    location = config.databaseLocation(invocation.value(.database), environment: environment)
    if readsSources { try config.checkIsNotMistakenForLocalFile() }
  }

  /// For a command that needs only the cache, and must not take another for it.
  init(forCacheOf invocation: Invocation) throws {
    try self.init(invocation, readsSources: false)
    let named = invocation.value(.database) ?? invocation.environment["SYNCWORKER_DATABASE"]
    if named == nil { try config.checkIsNotMistakenForLocalFile() }
  }

  var layout: CacheLayout { CacheLayout(database: location.path) }

  @Loop func makeClient() throws -> HTTPClient { try invocation.makeClient(log: log) }

  @Loop func makeServices(_ store: Store) throws -> Services {
    Services(store: store, client: try makeClient(), clock: .system, log: log)
  }

  func makePruner(_ store: Store) -> Pruner {
    Pruner(store: store, clock: .system, log: log)
  }

  /// The reader is closed when this returns, so that the store can be opened afterwards.
  func withReader<Value>(_ body: (CacheReader) throws -> Value) throws -> Value {
    let reader = try CacheReader(path: location.path)
    defer { reader.close() }
    return try body(reader)
  }

  /// Opens the store, and waits for `body` to have run on the loop.
  ///
  /// A command that is only for the cache's owner does not upgrade another's, whose worker may be
  /// an older one.
  func withStore<Value: Sendable>(
    isOnlyForOwner: Bool = true, _ body: @escaping @Loop (Store) async throws -> Value
  ) throws -> Value {
    try DescriptorPlan.checkLimitOfProcess()
    return try Loop.wait {
      let store = try await Store(location, log: log) { tables in
        guard isOnlyForOwner else { return }
        try config.checkOwnership(of: location.path, owner: tables.settings.owningConfig)
      }
      let result = await Result { try await body(store) }
      await store.close()
      return try result.get()
    }
  }

  /// Prints a summary, unless the user wants none.
  func tell(_ summary: String) throws {
    if !invocation.has(.quiet) { try Terminal.print(summary) }
  }

  func requireCache() throws {
    guard Path.exists(location.path) else {
      throw Failure(.missing, "there is no cache at \(location.path) yet")
    }
  }

  /// Refuses a cache that another config fills, without writing to it.
  func checkOwner() throws {
    let owner = try withReader { try $0.unlessDamaged($0.owningConfig) }
    try config.checkOwnership(of: location.path, owner: owner)
  }
}
