import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources

/// Turns what a source's streams announce into jobs, so that its lists change between polls.
/// Polling goes on as the safety net.
@Loop struct LiveUpdates {
  /// A burst of events makes one round of requests, and there is at most one round a second.
  private static let burstTime = Duration.milliseconds(200)
  private static let roundInterval = Duration.seconds(1)
  private static let longestBackoff = Duration.minutes(5)
  /// A connection that has lasted this long was a success, however it has ended.
  private static let steadyTime = Duration.minutes(1)
  /// Streams do end now and then. Only one that will not come back is worth a warning.
  private static let failuresBeforeWarning = 3

  private let source: ConfiguredSource
  private let streams: [LiveStream]
  private let worker: Worker
  private let announcements = Announcements()

  /// Nil if the source has no stream, or cannot work.
  init?(_ source: ConfiguredSource, worker: Worker) {
    streams = (source.loader as? any StreamingSource)?.streams ?? []
    guard !streams.isEmpty, source.missingSecret == nil else { return nil }
    self.source = source
    self.worker = worker
  }

  private var services: Services { worker.services }

  /// Runs until the queue stops.
  func start() {
    let queue = worker.queue
    for stream in streams {
      queue.spawn("a stream of \(source.name)") { try await stayConnected(to: stream) }
    }
    queue.spawn("live updates of \(source.name)") { try await runRounds() }
  }

  private func stayConnected(to stream: LiveStream) async throws {
    var failures = 0
    while true {
      let opened = ContinuousClock.now
      let connection = EventStream(stream) { [announcements] in announcements.add($0) }
      let failure = source.scrubbed(await connection.listen(for: source, services: services))
      try Task.checkCancellation()
      failures = opened.duration(to: .now) > Self.steadyTime ? 1 : failures + 1
      let message = "\(source.name): no live updates from \(stream.url.redacted): \(failure)"
      if failures == Self.failuresBeforeWarning {
        services.log.warning(message + "; polling goes on")
      } else {
        services.log.debug(message)
      }
      try await Alarm.sleep(for: wait(afterFailures: failures))
    }
  }

  private func runRounds() async throws {
    var failures = 0
    for await _ in announcements.ticks {
      try await Alarm.sleep(for: Self.burstTime)
      let result = await Result { try await runRound(announcements.take()) }
      if let failure = result.failure, failure.kind != .cancelled {
        services.log.warning("live updates of \(source.name): \(failure)")
      }
      failures = result.success == true ? 0 : failures + 1
      try await Alarm.sleep(for: wait(afterFailures: failures) - Self.burstTime)
    }
  }

  /// Returns false if a job has failed, which the queue has then logged.
  private func runRound(_ pending: Announcements.Pending) async throws -> Bool {
    var jobs = pending.orders.map { Job.reorder(list: source.name(ofList: $0.key), ids: $0.value) }
    let changed = try await cached(among: pending.changedIDs.sorted())
    if !changed.isEmpty { jobs.append(.entries(source: source.name, ids: changed, .stream)) }
    let cycle = worker.start(jobs)
    let outcomes = await (cycle.jobs + cycle.rebuilds).outcomes()
    // If an entry has gone, a poll of its lists takes it off them.
    let lists = try await lists(holding: outcomes.flatMap(\.missingIDs))
    worker.start(lists.map { .refresh(list: $0, .stream) })
    return outcomes.allSatisfy { $0.failure == nil }
  }

  private func cached(among ids: [String]) async throws -> [String] {
    let now = services.clock.now
    return try await services.store.read { [source] in
      try $0.entries.ids(among: ids, of: source.name, lastingBeyond: now)
    }
  }

  private func lists(holding ids: [String]) async throws -> [String] {
    try await services.store.read { [source] tables in
      try ids.flatMap { try tables.listings.fetchedLists(holding: $0, of: source.name) }.unique()
    }
  }

  private func wait(afterFailures failures: Int) -> Duration {
    let wait = Schedule.backoff(
      failures: failures, interval: Self.roundInterval, isTransient: true, jitter: services.jitter()
    )
    return min(wait, Self.longestBackoff)
  }
}
