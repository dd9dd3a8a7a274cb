import FoundationEssentials
import SyncCache
import SyncCore

/// Keeps the lists of one config fresh. Cron, the daemon and `once` all run the same cycle: take the inbox, prune,
/// refresh, prune. Due times, backoff and quota are in the database, so it does not matter who runs the next one.
package final class Worker: Sendable {
  package enum Selection: Sendable {
    /// The lists that are due, or nearly so.
    case due
    /// These lists, due or not.
    case lists([ConfiguredList])
  }

  /// The jobs that one call of `startCycle` has begun.
  package struct Cycle: Sendable {
    var jobs: [Task<Outcome, Never>] = []
    var answers: [Task<Outcome, Never>] = []

    var isEmpty: Bool { jobs.isEmpty && answers.isEmpty }
  }

  package let config: Config
  let services: Services
  let jobs: JobQueue
  let sources: [String: ConfiguredSource]
  let lists: [String: ConfiguredList]
  let intake = Locked(Intake())
  /// When a failure could not be recorded, as on a full disk, this keeps the list from being retried at once.
  private let holds = Locked([String: Date]())

  var store: Store { services.store }
  var images: ImageLoader { ImageLoader(services: services, limits: config.limits, jobs: jobs) }

  /// Takes the database over for `config`. `onJobEnd` is called whenever the next due time may have changed.
  package init(
    config: Config, services: Services, executor: WorkQueue,
    onJobEnd: @escaping @Sendable () -> Void = {}
  )
    throws
  {
    (self.config, self.services) = (config, services)
    jobs = JobQueue(executor: executor, onFinish: onJobEnd)
    sources = Dictionary(config.sources.map { ($0.name, $0) }) { first, _ in first }
    lists = Dictionary(config.lists.map { ($0.name, $0) }) { first, _ in first }
    let clock = services.clock
    try store.write(makesRoom: true) { db in
      try db.checkOwner(config, database: store.layout.database)
      try db.adopt(config, at: clock.now)
    }
    store.prepareNewFiles { try $0.adopt(config, at: clock.now) }
  }

  /// Runs a cycle and all that follows from it, such as images.
  package func runOnce(_ selection: Selection) async throws -> Report {
    var report = Report(outcomes: [])
    // If the file is rebuilt on the way, what was committed before is gone, and is due again.
    for selection in [selection, .due] {
      let generation = store.generation
      report.outcomes += try await finish(startCycle(selection)).outcomes
      await jobs.drain()
      if store.generation == generation { break }
    }
    return report
  }

  /// Begins the work without waiting for it, so that a slow source never holds up another.
  package func startCycle(_ selection: Selection) throws -> Cycle {
    try store.verify()
    try keepHouse()
    let requests = try takeInbox()
    // If this fails, so will the pruning at the end, which reports it.
    if jobs.jobs.isEmpty { _ = try? store.prune() }
    var cycle = Cycle()
    switch selection {
    case .lists(let lists): cycle.jobs = refresh(lists, isManual: true)
    case .due:
      let now = services.clock.now
      cycle.jobs = refresh(
        try dueTimes().filter { $0.dueAt - $0.schedule.slack <= now }.map(\.list), isManual: false)
    }
    start(requests, in: &cycle)
    return cycle
  }

  package func finish(_ cycle: Cycle) async throws -> Report {
    var report = Report(outcomes: [])
    for job in cycle.jobs.unique() { report.outcomes.append(await job.value) }
    for answer in cycle.answers { _ = await answer.value }
    try Task.checkCancellation()
    let evicted = try store.prune().evictedLists
    for name in evicted {
      report.outcomes.removeAll { $0.subject == name }
      report.outcomes.append(
        Outcome(subject: name, failure: Failure(.refused, PruneReport.evictionMessage)))
    }
    if evicted.isEmpty { try store.shrinkLog(over: 1 << 20) }
    return report
  }

  /// When each list that is not being refreshed is due.
  func dueTimes() throws -> [(list: ConfiguredList, schedule: Schedule, dueAt: Date)] {
    let busy = Set(
      jobs.jobs.compactMap { if case .refresh(let list, _) = $0 { list } else { nil } })
    // A hold that reaches further than any is set for was set before the clock went back.
    let (holds, latest) = (holds.current, services.clock.now + .minutes(2))
    return try store.read { try $0.dueTimes() }.compactMap { name, dueAt in
      guard !busy.contains(name), let list = lists[name], let source = sources[list.sourceName]
      else { return nil }
      return (
        list, source.schedule, max(dueAt, holds[name].flatMap { $0 <= latest ? $0 : nil } ?? dueAt)
      )
    }
  }

  /// What is under way, for a person who is waiting.
  package var progress: String {
    "\(jobs.jobs.count.counting("job")) to go, \(services.requestCount.current.counting("request")) done"
  }

  /// Cancels all work. Requests that were not answered go back into the inbox.
  package func stop() async { await jobs.stop() }

  /// A merged list is refreshed through its members, and rebuilt after them.
  func refresh(_ selected: [ConfiguredList], isManual: Bool) -> [Task<Outcome, Never>] {
    let names = selected.flatMap { $0.memberNames ?? [$0.name] }.unique()
    return submit(names.compactMap { lists[$0] }) {
      (.refresh(list: $0, isManual: isManual), { isManual ? .manual : .scheduled })
    }
  }

  /// Submits a job for each list, and one for each merged list that they feed.
  @discardableResult
  func submit(
    _ lists: [ConfiguredList],
    as describe: (String) -> (JobQueue.Job, @Sendable () -> ListRefresh.Reason?)
  ) -> [Task<Outcome, Never>] {
    var tasks: [String: Task<Outcome, Never>] = [:]
    for list in lists {
      guard let source = sources[list.sourceName] else { continue }
      let (job, reason) = describe(list.name)
      tasks[list.name] = jobs.submit(job, source: source.name) { [self] in
        guard let reason = reason() else { return Outcome(subject: list.name) }
        return await run(
          ListRefresh(
            list: list, source: source, reason: reason, services: services, limits: config.limits))
      }
    }
    let merges = config.lists.compactMap { list -> Task<Outcome, Never>? in
      guard let members = list.memberNames?.compactMap({ tasks[$0] }), !members.isEmpty else {
        return nil
      }
      return merge(list, after: members)
    }
    return lists.compactMap { tasks[$0.name] } + merges
  }

  private func run(_ refresh: ListRefresh) async -> Outcome {
    let outcome = await refresh.run()
    let schedule = refresh.source.schedule
    let hold = services.clock.now + min(schedule.every, .minutes(1)) + schedule.slack
    holds.withLock { $0[refresh.list.name] = outcome.failure?.kind == .cache ? hold : nil }
    if outcome.entryCount != nil, refresh.source.fetchesImages {
      images.prefetch(refresh.list, of: refresh.source, isManual: refresh.reason == .manual)
    }
    return outcome
  }
}
