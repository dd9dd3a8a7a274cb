import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncHTTP

/// The one place where the parts are wired together.
struct Setup: Sendable {
  let invocation: Invocation
  let config: Config
  let location: Store.Location
  let log: Log
  let executor = WorkQueue()

  init(_ invocation: Invocation, readsSources: Bool = true, log: Log? = nil) throws {
    self.invocation = invocation
    self.log = try log ?? invocation.log()
    config = try Config.load(
      invocation.value(.config), environment: invocation.environment, readsSources: readsSources)
    location = config.databaseLocation(
      invocation.value(.database), environment: invocation.environment)
  }

  var layout: CacheLayout { CacheLayout(database: location.path) }

  func transport() -> Transport {
    Transport(userAgent: Services.userAgent, environment: invocation.environment)
  }

  /// The reader is closed when this returns, so that the store can be opened afterwards.
  func withReader<Value>(_ body: (CacheReader) throws -> Value) throws -> Value {
    let reader = try CacheReader(path: location.path)
    defer { reader.close() }
    return try body(reader)
  }

  func openStore() throws -> Store { try Store(location, clock: .system, log: log) }

  func withStore<Value>(_ body: (Store) throws -> Value) throws -> Value {
    let store = try openStore()
    defer { store.close() }
    return try body(store)
  }

  /// Prints a summary, unless the user wants none.
  func tell(_ summary: String) throws { if !invocation.has(.quiet) { try Terminal.print(summary) } }

  func requireCache() throws {
    guard Path.exists(location.path) else {
      throw Failure(.missing, "there is no cache at \(location.path) yet")
    }
  }

  /// Refuses a cache that another config fills, without writing to it.
  func checkOwner() throws {
    try withReader { reader in
      try reader.unlessDamaged {
        try reader.query { try $0.checkOwner(config, database: location.path) }
      }
    }
  }
}
