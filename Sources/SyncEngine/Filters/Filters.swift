import SyncCore
import SyncStore

/// Keeps a user's filters and each `latest` in step with the lists that they are made of.
@Loop final class Filters {
  /// A rebuild reads every member. So it is done once they have all ended, and while some are slow,
  /// after this long and then ever more rarely.
  private static let firstInterval = Duration.seconds(1)
  /// A query that runs out of time holds up every commit, so it is not tried again for this long.
  private static let restAfterTimeout = Duration.minutes(5)

  /// Each after those that it is made of.
  private let filters: [Filter]
  private let store: Store
  private let clock: WallClock
  private var restEnds: [String: ContinuousClock.Instant] = [:]
  private let queue: JobQueue

  init(config: Config, store: Store, clock: WallClock, queue: JobQueue) {
    filters = config.filters
    self.store = store
    self.clock = clock
    self.queue = queue
  }

  func startRebuild(of filter: Filter, after jobs: [Work]) -> Work {
    let trigger = jobs.first?.job?.trigger ?? .schedule
    return queue.addStep(filter.name, trigger) { [self] in
      try await rebuild(filter, after: jobs, trigger: trigger)
    }
  }

  /// Rebuilds the filters that are behind without a job having seen to it: after a new config, a
  /// kill, a pruning or the end of a `keep`. Returns the outcomes of those that were evaluated.
  func catchUp() async throws -> [Outcome] {
    guard !filters.isEmpty else { return [] }
    let isAnyDue = try await store.read { [filters, now = clock.now] in
      try FilterRebuild.isAnyDue(among: filters, in: $0, at: now)
    }
    guard isAnyDue else { return [] }
    var outcomes: [Outcome] = []
    for filter in filters {
      do {
        let result = try await rebuildAlone(filter)
        if result.wasEvaluated { outcomes.append(result.outcome) }
      } catch let failure as Failure {
        // On a full disk, this must not keep anyone from pruning.
        outcomes.append(Outcome(subject: filter.name, failure: failure))
      }
    }
    return outcomes
  }

  private func rebuild(_ filter: Filter, after jobs: [Work], trigger: Job.Trigger) async throws
    -> Outcome
  {
    let interim = queue.spawn("rebuilding \(filter.name)") { [self] in
      try await rebuildWhileWaiting(filter, for: jobs)
    }
    for job in jobs { _ = await job.outcome }
    interim.cancel()
    var result = try await rebuildWithUpstream(filter)
    // A stream may set this off every second.
    if trigger == .stream, !result.isFailureNew { result.outcome.failure = nil }
    return result.outcome
  }

  private func rebuildWhileWaiting(_ filter: Filter, for jobs: [Work]) async throws {
    var followedCount = 0
    var interval = Self.firstInterval
    while true {
      try await Alarm.sleep(for: interval)
      let endedCount = jobs.count(where: \.hasEnded)
      guard endedCount > followedCount else { continue }
      followedCount = endedCount
      interval *= 2
      _ = try await rebuildWithUpstream(filter)
    }
  }

  private func rebuildWithUpstream(_ filter: Filter) async throws -> FilterRebuild.Result {
    for other in filter.upstream { _ = try await rebuildAlone(other) }
    return try await rebuildAlone(filter)
  }

  private func rebuildAlone(_ filter: Filter) async throws -> FilterRebuild.Result {
    let start = ContinuousClock.now
    let isResting = restEnds[filter.name].map { start < $0 } ?? false
    let loading = Set(queue.jobs.compactMap(\.loadedList))
    var result = try await store.write { [clock] tables in
      try FilterRebuild(filter: filter, now: clock.now, loading: loading)
        .apply(to: tables, mayEvaluate: !isResting)
    }
    if result.hasTimedOut { restEnds[filter.name] = .now + Self.restAfterTimeout }
    result.outcome.time = start.duration(to: .now)
    return result
  }
}
