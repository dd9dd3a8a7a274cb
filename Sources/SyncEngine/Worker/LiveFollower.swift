import SyncCore
import SyncHTTP
import SyncSources

/// Follows a source's event streams, so that its lists change between polls. Polling goes on as the safety net.
final class LiveFollower: Sendable {
  private struct Pending {
    var orders: [String: [String]] = [:]
    var changed: Set<String> = []
  }

  private static let changedLimit = 10_000

  private let source: ConfiguredSource
  private let worker: Worker
  private let pending = Locked(Pending())
  private let signal = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
  private var services: Services { worker.services }

  /// Runs until the worker stops.
  static func start(in worker: Worker) {
    for source in worker.config.sources
    where !source.source.streams.isEmpty && source.missingSecret == nil {
      let follower = LiveFollower(source: source, worker: worker)
      for stream in source.source.streams {
        worker.jobs.spawn { try await follower.follow(stream) }
      }
      worker.jobs.spawn { try await follower.applyUpdates() }
    }
  }

  private init(source: ConfiguredSource, worker: Worker) {
    (self.source, self.worker) = (source, worker)
  }

  private func follow(_ stream: LiveStream) async throws {
    var failures = 0
    while true {
      let opened = ContinuousClock.now
      let failure = source.scrubbed(await listen(to: stream))
      try Task.checkCancellation()
      failures = opened.duration(to: .now) > .minutes(1) ? 1 : failures + 1
      // Streams do end now and then. Only one that will not come back is worth a warning.
      if failures == 3 {
        services.log.warning(
          "\(source.name): no live updates from \(stream.url.redacted): \(failure); polling goes on"
        )
      }
      let delay = Schedule.backoff(
        failures: failures, interval: .seconds(1), isTransient: true, jitter: services.jitter())
      try await Alarm.sleep(for: min(delay, .minutes(5)))
    }
  }

  /// Returns why the stream has ended.
  private func listen(to stream: LiveStream) async -> Failure {
    let reading = Locked((parser: EventStreamParser(), state: JSON.null, failure: Failure?.none))
    var fetch = Fetch(stream.url)
    fetch.headers["Accept"] = "text/event-stream"
    fetch.stopsWhenGone = false
    let result = await Result {
      let courier = try Courier(
        source, services: services, isManual: false, bodyLimit: EventStreamParser.eventLimit)
      return try await courier.send(
        fetch, scope: Pause.URLScope(cacheKey: stream.url.cacheKey, variant: "stream")
      ) {
        [self] bytes in
        reading.withLock { reading in
          do {
            for event in try reading.parser.feed(bytes) {
              note(try stream.interpret(event, &reading.state))
            }
          } catch {
            reading.failure = Failure(error)
          }
          return reading.failure == nil
        }
      } conditions: { _ in
        Headers()
      }
    }
    return reading.current.failure ?? result.failure
      ?? Failure(.unavailable, "the server ended the stream")
  }

  private func note(_ update: LiveStream.Update?) {
    guard let update else { return }
    pending.withLock { pending in
      switch update {
      case .order(let list, let ids): pending.orders[list] = ids
      case .changed(let ids):
        pending.changed.formUnion(ids.prefix(Self.changedLimit - pending.changed.count))
      }
    }
    signal.continuation.yield()
  }

  /// A burst of events makes one round of requests, and there is at most one round a second.
  private func applyUpdates() async throws {
    for await _ in signal.stream {
      try await Alarm.sleep(for: .milliseconds(200))
      let changed = pending.withLock { exchange(&$0.changed, with: []) }
      let reordered = source.lists.filter { list in
        pending.withLock { $0.orders[list.plan.key] != nil }
      }
      let tasks = worker.submit(reordered) { [self] name in
        let key = worker.lists[name]?.plan.key ?? ""
        return (
          .reorder(list: name),
          { [self] in
            pending.withLock { $0.orders.removeValue(forKey: key) }.map { .reorder(ids: $0) }
          }
        )
      }
      await refresh(Array(changed))
      for task in tasks { _ = await task.value }
      _ = try? services.store.prune()
      try await Alarm.sleep(for: .milliseconds(800))
    }
  }

  /// Only what is cached is fetched. If an entry has gone, a poll of its lists takes it off them.
  private func refresh(_ ids: [String]) async {
    let cached = try? services.store.read {
      try $0.entries(ids, of: source.name, lastingBeyond: services.clock.now)
    }
    guard let cached, !cached.isEmpty else { return }
    let refresh = EntryRefresh(
      ids: Array(cached.keys), source: source, withThread: false, services: services,
      limits: worker.config.limits)
    let missing = await refresh.run().missing
    let names = try? services.store.read { db in
      try missing.flatMap { try db.lists(holding: $0, of: source.name) }
    }
    _ = worker.refresh((names ?? []).compactMap { worker.lists[$0] }, isManual: false)
  }
}
