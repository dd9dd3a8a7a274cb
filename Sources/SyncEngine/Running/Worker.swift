import FoundationEssentials
import SyncCache
import SyncCore
import SyncStore

/// Keeps the lists of one config fresh. Cron, the daemon and `once` all run the same cycle. Due
/// times, backoff and quota are in the database, so it does not matter who runs the next one.
@Loop package final class Worker {
  package enum Selection: Sendable {
    /// The lists that are due, or nearly so.
    case due
    /// These lists, due or not.
    case lists([ConfiguredList])
  }

  /// A little under a day, so that a daily crontab hears each time.
  private nonisolated static let timeBetweenReminders = Duration.days(1) - .minutes(5)

  let config: Config
  let queue: JobQueue
  let services: Services
  let filters: Filters
  let downloads: Downloads
  private let pruner: Pruner
  private let desk: RequestDesk
  private var unsavedBackoffs = UnsavedBackoffs()
  /// The lists that a report has named as left out, or that were so before this worker began.
  private var knownLeftOut: Set<String> = []
  /// Set during `runOnce`.
  private var articleTally: ArticleTally?

  /// Takes the database over for `config`. When a job has ended, `onDue` is called with the time by
  /// which there should be another cycle for its sake.
  package init(
    config: Config, services: Services, onDue: @escaping (Date) -> Void = { _ in }
  ) async throws {
    self.config = config
    self.services = services
    queue = JobQueue(log: services.log)
    filters = Filters(config: config, store: services.store, clock: services.clock, queue: queue)
    downloads = Downloads(config: config, services: services, jobs: queue)
    pruner = Pruner(
      store: services.store, clock: services.clock, log: services.log,
      witness: services.client.serverClocks.witness)
    desk = RequestDesk(config: config, services: services)
    queue.onEnd = { [weak self] job, outcome in
      if let time = self?.noteEnd(of: job, outcome) { onDue(time) }
    }
    services.spool.limitFiles(to: config.limits.maxSize)
    try await adoptConfig()
  }

  /// What is under way, for a person who is waiting.
  package var progress: String {
    let requests = services.client.requestCount.counting("request")
    let articles = downloads.progress.map { ", \($0)" } ?? ""
    return "\(queue.count.counting("job")) to go, \(requests) done\(articles)"
  }

  /// Runs a cycle and all that follows from it, such as images and articles.
  package func runOnce(_ selection: Selection) async throws -> Report {
    let openingCount = await services.store.openingCount
    articleTally = ArticleTally()
    var report = try await runCycle(selection)
    // If the file was rebuilt on the way, what was committed before is gone, and is due again.
    if await services.store.openingCount != openingCount {
      report.outcomes += try await runCycle(.due).outcomes
    }
    report.articleLines = try await articleTally.take()?.lines(in: services) ?? []
    return report
  }

  /// The report without the failures that cron has been told of within a day. It notes the others as
  /// told.
  package func news(in report: Report) async -> Report {
    let failed = report.outcomes.filter { $0.failure != nil }
    guard !failed.isEmpty else { return report }
    let now = services.clock.now
    let news = try? await services.store.write { tables in
      try failed.filter { outcome in
        guard let failure = outcome.failure, failure.kind != .cache else { return true }
        return try tables.lists.noteReport(
          of: Cause(of: failure).checksum, on: outcome.subject,
          unlessAfter: now - Self.timeBetweenReminders, at: now)
      }
    }
    // A cache that cannot be written can remember nothing.
    return Report(outcomes: news ?? failed)
  }

  /// Begins the work without waiting for it, so that a slow source never holds up another.
  func startCycle(_ selection: Selection, pruningFirst: Bool = false) async throws -> Cycle {
    try await services.store.checkFiles()
    try await doChores()
    // While jobs run, a filter may rightly be behind.
    var caughtUp = queue.isIdle ? try await filters.catchUp() : []
    let agenda = try await agenda()
    let jobs = jobs(for: selection, on: agenda)
    // From here on nothing throws, since the requests are no longer in the inbox.
    let requests = await desk.takeInbox()
    // If these fail, so will the pruning at the end of a cycle, which reports it.
    if pruningFirst { caughtUp += (try? await prune()) ?? [] }
    let listsToLookThrough = (try? await downloads.dueLists()) ?? []
    var cycle = start(agenda.inOrderOfWaiting(jobs))
    cycle.caughtUp = caughtUp
    desk.start(requests, on: self, agenda: agenda, in: &cycle)
    downloads.start(for: listsToLookThrough)
    return cycle
  }

  /// Waits for a cycle's lists, and prunes.
  func finish(_ cycle: Cycle) async throws -> Report {
    var report = Report()
    report.update(with: cycle.caughtUp)
    report.update(with: await (cycle.jobs + cycle.rebuilds).outcomes().filter { !$0.isPutOff })
    for warning in report.warnings { services.log.warning(warning.description) }
    for answer in cycle.answers { await answer.value }
    try Task.checkCancellation()
    report.update(with: try await prune())
    try await addShortage(to: &report)
    try await services.store.shrinkLog(over: .usual)
    return report
  }

  /// Whether something has been added or has expired outside of any cycle that is to be finished, as by
  /// a download or a stream.
  func isPruningDue() async throws -> Bool { try await pruner.isDue() }

  /// When the lists that are not being refreshed are due.
  func agenda() async throws -> Agenda {
    // A refresh that ends during the read may be missing from it, so this comes first.
    var busy: Set<String> = []
    for case .refresh(let list, _) in queue.jobs { busy.insert(list) }
    let (dueTimes, turns) = try await services.store.read { [config, now = services.clock.now] in
      (try $0.lists.dueTimes(), try Gate.turns(of: config.lists, in: $0, at: now))
    }
    return Agenda(
      dueTimes, turns: turns, config: config, busy: busy, unsaved: unsavedBackoffs,
      at: services.clock.now)
  }

  /// Follows the sources' streams until the worker stops.
  func startLiveUpdates() {
    for source in config.sources {
      LiveUpdates(source, worker: self)?.start()
    }
  }

  /// Cancels all work. Requests that were not answered go back into the inbox.
  func stop() async {
    await queue.stop()
  }

  /// Takes work again after `stop`.
  func resume() {
    queue.resume()
    startLiveUpdates()
  }

  private func runCycle(_ selection: Selection) async throws -> Report {
    let isEmpty = try await services.store.read { try $0.space.isEmpty }
    let cycle = try await startCycle(selection, pruningFirst: !isEmpty)
    await queue.drain()
    var report = try await finish(cycle)
    // The pruning may have brought other entries onto a filter.
    let lists = try await downloads.dueLists()
    guard !lists.isEmpty else { return report }
    downloads.start(for: lists)
    await queue.drain()
    report.update(with: try await prune())
    return report
  }

  private func jobs(for selection: Selection, on agenda: Agenda) -> [Job] {
    switch selection {
    case .due: agenda.jobs(at: services.clock.now)
    case .lists(let lists): Job.refreshing(lists, under: config)
    }
  }

  /// Returns the outcomes of the filters that have lost entries by it, and were rebuilt.
  private func prune() async throws -> [Outcome] {
    let pruned = try await pruner.prune()
    let mayHaveTouchedFilters =
      pruned.entries > 0 || !pruned.droppedLists.isEmpty || pruned.hasMovedTimes
    return mayHaveTouchedFilters ? try await filters.catchUp() : []
  }

  private func addShortage(to report: inout Report) async throws {
    let leftOut = try await services.store.read { try $0.lists.leftOut().map(\.name) }
    let news = leftOut.filter { !knownLeftOut.contains($0) }
    knownLeftOut = Set(leftOut)
    let isConcerned =
      !news.isEmpty || report.outcomes.contains { knownLeftOut.contains($0.subject) }
    guard isConcerned, let shortage = try await services.store.noteShortage() else { return }
    report.add(shortage, naming: news)
  }

  /// A look at what is due reads every list, so only the last of many jobs calls for one at once.
  private func noteEnd(of job: Job?, _ outcome: Outcome) -> Date? {
    let now = services.clock.now
    articleTally?.add(outcome.articles)
    var dueAt = outcome.dueAt
    if case .refresh(let name, _) = job, let list = config.list(named: name) {
      unsavedBackoffs.note(isUnrecorded: outcome.isUnrecorded, for: list, at: now)
      dueAt = unsavedBackoffs.end(for: name, at: now) ?? dueAt
    }
    return queue.isIdle ? now : dueAt
  }

  private func adoptConfig() async throws {
    // Under another limit, it is news that a list is still left out.
    knownLeftOut = try await services.store.read { [maxSize = config.limits.maxSize] tables in
      try tables.settings.maxSize == maxSize ? Set(tables.lists.leftOut().map(\.name)) : []
    }
    try await pruner.adopt(config)
    await services.store.makeRoom { [weak pruner] in try await pruner?.makeRoom(for: $0) }
    await services.store.prepareNewFiles { [config, clock = services.clock] tables in
      try ConfigReconciler(config: config, tables: tables, now: clock.now).adopt()
    }
  }

  private func doChores() async throws {
    let now = services.clock.now
    let chores = try await services.store.read { [config, isIdle = queue.isIdle] in
      try Chore.all(in: $0, config: config, isIdle: isIdle, at: now)
    }
    services.client.gate.forgetPauses(endedBy: now)
    guard !chores.isEmpty else { return }
    try await services.store.write(makesRoom: true) { [config] tables in
      for chore in chores { try chore.apply(to: tables, config: config, at: now) }
    }
    for case .adoptConfig in chores {
      try await pruner.adopt(config)
    }
    for case .followClockBack in chores {
      services.log.warning("the clock has gone back; refreshing what was stored under later times")
      services.client.gate.forgetPauses(endedBy: .distantFuture)
    }
    for case .checkIntegrity in chores {
      try await services.store.checkIntegrity()
    }
  }
}
