import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncHTTP

/// The real engine, store and reader in this process, on a clock that the test moves.
@dynamicMemberLookup
package final class Rig: Sendable {
  package let sandbox: Sandbox
  package let store: Store
  package let cache: CacheReader
  package let clock: WallClock
  package let log: Log
  package let warnings = Locked([String]())
  package let transport = Transport(userAgent: Services.userAgent, environment: Environment([:]))
  private let time: Locked<Date>

  /// The views read the real clock, so the default start is now.
  package init(start: Date = Date(unixSeconds: Date().unixSeconds)) throws {
    sandbox = try Sandbox()
    time = Locked(start)
    clock = WallClock { [time] in time.current }
    log = Log(from: .warning) { [warnings] _, message in warnings.withLock { $0.append(message) } }
    store = try Store(Store.Location(path: sandbox.database), clock: clock, log: log)
    cache = try CacheReader(path: sandbox.database, clock: clock)
  }

  package subscript<Value>(dynamicMember path: KeyPath<Sandbox, Value>) -> Value {
    sandbox[keyPath: path]
  }

  package func advance(_ duration: Duration) { time.withLock { $0 = $0 + duration } }

  package func config(environment: [String: String] = [:]) throws -> Config {
    try Config.load(sandbox.configPath, environment: Environment(environment))
  }

  /// A run by hand.
  @discardableResult
  package func once(environment: [String: String] = [:]) async throws -> Report {
    let config = try config(environment: environment)
    return try await run(config, .lists(config.lists))
  }

  /// A run from cron, some time later.
  @discardableResult
  package func cron(after delay: Duration = .zero) async throws -> Report {
    advance(delay)
    return try await run(try config(), .due)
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
  package func summary(_ list: String = "hn/top") throws -> ListSummary? {
    try cache.lists().first { $0.name == list }
  }

  /// The statuses with which the origin has answered since the last call.
  @discardableResult
  package func statuses() -> [Int] { sandbox.origin.takeRequests().map(\.status) }

  /// Each run has a worker of its own, as under cron.
  private func run(_ config: Config, _ selection: Worker.Selection) async throws -> Report {
    let executor = WorkQueue()
    let worker = try Worker(
      config: config, services: Services(store: store, transport: transport) { 0 },
      executor: executor)
    return try await Task(executorPreference: executor) { try await worker.runOnce(selection) }
      .value
  }
}

extension Report {
  /// All failures, as the command would print them.
  package var complaints: String { failures.map(\.description).joined(separator: "\n") }
}
