import SyncCore

/// Puts each job on the queue with the work that it stands for, and lets the follow-ups know.
@Loop struct Dispatcher {
  struct Started {
    /// Those that were asked for, and then those that follow from them and belong to their result.
    var jobs: [StartedJob]
    /// A list is ready without its articles, so only `syncworker once` waits for these.
    var articleJobs: [StartedJob] = []
  }

  let articles: Articles
  private let config: Config
  private let services: Services
  private let queue: JobQueue
  private let images: Images
  private let filters: Filters
  /// These follow the filters too.
  private let prefetchers: [any FollowUp]

  init(config: Config, services: Services, queue: JobQueue) {
    self.config = config
    self.services = services
    self.queue = queue
    images = Images(config: config, services: services, queue: queue)
    filters = Filters(config: config, store: services.store, clock: services.clock, queue: queue)
    articles = Articles(config: config, services: services, queue: queue, images: images)
    prefetchers = services.prefetches ? [images, articles] : []
  }

  @discardableResult
  func start(_ jobs: [Job]) -> Started {
    let group = CommitGroup(
      store: services.store, pruner: services.pruner, limit: SizeLimit(config.limits.maxSize))
    let started = jobs.compactMap { queue.waitingJob($0) ?? start($0, in: group) }
    let loads = started.compactMap(load(of:))
    guard !loads.isEmpty else { return Started(jobs: started) }
    let rebuilds = filters.follow(loads)
    let prefetches = prefetch(after: loads + rebuilds.compactMap(load(of:)))
    return Started(
      jobs: started + rebuilds + prefetches.filter { !$0.job.fetchesArticlesOfList },
      articleJobs: prefetches.filter(\.job.fetchesArticlesOfList))
  }

  /// Rebuilds the filters that are behind, and returns the outcomes of those that were evaluated.
  func catchUp() async throws -> [Outcome] {
    let outcomes = try await filters.catchUp()
    let rebuilds = outcomes.map { outcome in
      StartedJob(.rebuild(filter: outcome.subject, .schedule)) { _ in outcome }
    }
    prefetch(after: rebuilds.compactMap(load(of:)))
    return outcomes
  }

  @discardableResult
  private func prefetch(after loads: [Load]) -> [StartedJob] {
    prefetchers.flatMap { $0.follow(loads) }
  }

  private func load(of started: StartedJob) -> Load? {
    if case .entries(let name, _, _) = started.job {
      return config.source(named: name).map { Load(source: $0, list: nil, started: started) }
    }
    let list = (started.job.loadedList ?? started.job.rebuiltFilter).flatMap(config.list(named:))
    return list.map { Load(source: $0.source, list: $0, started: started) }
  }

  /// Nil for a job that names something unknown, or is a follow-up's own.
  private func start(_ job: Job, in group: CommitGroup) -> StartedJob? {
    switch job {
    case .refresh(let name, _), .more(let name), .reorder(let name, _):
      guard let list = config.list(named: name) else { return nil }
      let host = list.definition.configuredURL?.origin ?? ""
      group.join()
      let addedAt = services.clock.now
      return queue.addInTurn(job, source: list.source.name, host: host) { takePlace in
        defer { group.leave() }
        let refresh = ListRefresh(
          job: job, list: list, addedAt: addedAt, limits: config.limits, group: group,
          services: services)
        return await refresh.run(takePlace)
      }
    case .entries(let name, let ids, _):
      guard let source = config.source(named: name) else { return nil }
      let refresh = EntryRefresh(
        job: job, ids: ids, source: source, limits: config.limits, services: services)
      return queue.addInTurn(job, source: name) { takePlace in
        let place = try await takePlace()
        defer { place.release() }
        return await refresh.run()
      }
    case .image(let name, let id):
      guard let source = config.source(named: name) else { return nil }
      return queue.add(job) {
        try await images.fetch(ofEntry: id, of: source)
        return Outcome(subject: job.subject)
      }
    case .article(let name, let id):
      guard let source = config.source(named: name) else { return nil }
      return queue.add(job) {
        try await articles.fetch(ofEntry: id, of: source)
        return Outcome(subject: job.subject)
      }
    case .images, .articles, .rebuild:
      return nil
    }
  }
}
