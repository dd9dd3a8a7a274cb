import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncHTTP
import SyncStore
import Synchronization

/// The real engine, store and reader in this process, on a clock that the test moves.
@dynamicMemberLookup
package final class Rig: Sendable {
  private final class Surroundings: Sendable {
    let time: Mutex<Date>
    let clockError = Mutex(Duration.zero)
    let logLines = Mutex([(level: Log.Level, message: String)]())

    init(start: Date) { time = Mutex(start) }
  }

  package let sandbox: Sandbox
  package let store: Store
  package let cache: CacheReader
  package let clock: WallClock
  package let log: Log
  private let transport = Transport(userAgent: HTTPClient.userAgent, environment: Environment([:]))
  private let surroundings: Surroundings

  /// The views read the real clock, so the default start is now.
  package init(start: Date = Date(unixSeconds: Date().unixSeconds)) async throws {
    let surroundings = Surroundings(start: start)
    self.surroundings = surroundings
    sandbox = try Sandbox()
    clock = WallClock(
      read: { surroundings.time.current + surroundings.clockError.current },
      skip: { delay in surroundings.time.withLock { $0 = $0 + delay } })
    sandbox.origin.clock.withLock { $0 = WallClock { surroundings.time.current } }
    log = Log(from: .info) { level, message in
      surroundings.logLines.withLock { $0.append((level, message)) }
    }
    store = try await Store(StoreLocation(path: sandbox.database), log: log)
    cache = try CacheReader(path: sandbox.database, clock: clock)
  }

  package subscript<Value>(dynamicMember path: KeyPath<Sandbox, Value>) -> Value {
    sandbox[keyPath: path]
  }

  /// All that was logged, without each request.
  package var messages: [String] { surroundings.logLines.current.map(\.message) }

  package var warnings: [String] {
    surroundings.logLines.current.filter { $0.level >= .warning }.map(\.message)
  }

  /// As after a server has said what time it is.
  package var pruner: Pruner {
    Pruner(store: store, clock: clock, log: log) { [surroundings] time in
      time == surroundings.time.current ? .server : .nobody
    }
  }

  package func advance(_ duration: Duration) {
    surroundings.time.withLock { $0 = $0 + duration }
  }

  /// Runs `body` while this machine's clock is ahead of the origin's, or behind it.
  package func withClock(offBy error: Duration, _ body: () async throws -> Void) async rethrows {
    surroundings.clockError.withLock { $0 = error }
    defer { surroundings.clockError.withLock { $0 = .zero } }
    try await body()
  }

  package func config(environment: [String: String] = [:]) throws -> Config {
    let environment = Environment(environment).setting("HOME", to: sandbox.folder)
    return try Config.load(sandbox.configPath, environment: environment)
  }

  @Loop package func makeClient() -> HTTPClient {
    HTTPClient(transport: transport, clock: clock, log: log)
  }

  @Loop package func makeWorker(_ config: Config? = nil) async throws -> Worker {
    let services = Services(store: store, client: makeClient(), clock: clock, log: log) { 0 }
    return try await Worker(config: try config ?? self.config(), services: services)
  }

  /// A run by hand. Each run has a worker of its own, as each process would.
  @discardableResult
  package func once(environment: [String: String] = [:]) async throws -> Report {
    let config = try config(environment: environment)
    return try await makeWorker(config).runOnce(.lists(config.lists))
  }

  /// A run from cron, some time later.
  @discardableResult
  package func cron(after delay: Duration = .zero) async throws -> Report {
    advance(delay)
    return try await makeWorker().runOnce(.due)
  }

  /// Leaves a request, and returns the answer that the next run from cron gives.
  @discardableResult
  package func ask(_ request: WorkerRequest) async throws -> Answer? {
    let ticket = try Inbox(store.layout).submit(request)
    try await cron()
    return try cache.answer(to: ticket)
  }

  package func entries(_ list: String = "hn/top") throws -> [Entry]? {
    try cache.uncountedList(list, page: nil)?.entries
  }

  package func ids(_ list: String = "hn/top") throws -> [String]? { try entries(list)?.map(\.id) }

  package func titles(_ list: String) throws -> [String]? { try entries(list)?.compactMap(\.title) }

  package func summary(_ list: String = "hn/top") throws -> ListSummary? {
    try cache.lists().first { $0.name == list }
  }

  /// The statuses with which the origin has answered since the last call.
  @discardableResult
  package func statuses() -> [Int] { sandbox.origin.takeRequests().map(\.status) }
}

extension Report {
  /// All failures, as the command would print them.
  package var complaints: String { failures.map(\.description).joined(separator: "\n") }
}
