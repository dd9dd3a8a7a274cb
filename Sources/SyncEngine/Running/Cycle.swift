import SyncCore

/// Some jobs that were started together, and the steps that follow them. Its last step, the pruning,
/// is `Worker.finish`.
struct Cycle {
  var jobs: [Work] = []
  /// Each waits for the jobs on its filter's members.
  var rebuilds: [Work] = []
  /// Each waits for its list. A list is ready without them, so only `syncworker once` waits for these.
  var downloads: [Work] = []
  /// These file the answers to readers' requests.
  var answers: [Task<Void, Never>] = []
  /// The filters that were behind, and have been rebuilt before the jobs.
  var caughtUp: [Outcome] = []

  var isEmpty: Bool { jobs.isEmpty && answers.isEmpty && caughtUp.isEmpty }
}

extension Worker {
  /// Puts jobs on the queue, with all that follows from them. The schedule, readers and streams all
  /// come this way.
  @discardableResult
  func start(_ jobs: [Job]) -> Cycle {
    let group = CommitGroup(store: services.store, limit: SizeLimit(config.limits.maxSize))
    let memory = CycleMemory()
    var cycle = Cycle(
      jobs: jobs.compactMap { queue.waitingJob($0) ?? start($0, in: group, sharing: memory) })
    // Another page is no reason to retry what has failed for the pages before it.
    let isByHand = jobs.contains { if case .refresh(_, .hand) = $0 { true } else { false } }
    func download(for list: ConfiguredList, after work: Work) {
      guard let step = downloads.start(for: list, isByHand ? .hand : .schedule, after: work) else {
        return
      }
      cycle.downloads.append(step)
    }

    var bySource: [String: [Work]] = [:]
    for work in cycle.jobs {
      if let list = work.job?.loadedList.flatMap(config.list(named:)) {
        bySource[list.source.name, default: []].append(work)
        download(for: list, after: work)
      } else if case .entries(let source, _, _) = work.job {
        bySource[source, default: []].append(work)
      }
    }
    // Any job on a source may change an entry that its other lists have too.
    for filter in config.filters {
      let members = filter.sources.flatMap { bySource[$0] ?? [] }
      guard !members.isEmpty else { continue }
      let rebuild = filters.startRebuild(of: filter, after: members)
      cycle.rebuilds.append(rebuild)
      download(for: filter.list, after: rebuild)
    }
    return cycle
  }

  /// Nil for a job that names something unknown.
  private func start(_ job: Job, in group: CommitGroup, sharing memory: CycleMemory) -> Work? {
    switch job {
    case .refresh(let name, _), .more(let name), .reorder(let name, _):
      return config.list(named: name).map { start(job, on: $0, in: group, sharing: memory) }
    case .entries(let name, let ids, _):
      guard let source = config.source(named: name) else { return nil }
      let refresh = EntryRefresh(
        job: job, ids: ids, source: source, limits: config.limits, services: services)
      return queue.addInTurn(job, source: name) { takePlace in
        let place = try await takePlace()
        defer { place.release() }
        return await refresh.run()
      }
    case .download(let kind, let name, let id):
      guard let source = config.source(named: name) else { return nil }
      return queue.add(job) { [downloads] in
        try await downloads.fetch(kind, ofEntry: id, of: source)
        return Outcome(subject: job.subject)
      }
    }
  }

  private func start(
    _ job: Job, on list: ConfiguredList, in group: CommitGroup, sharing memory: CycleMemory
  ) -> Work {
    let host = list.definition.configuredURL?.origin ?? ""
    let addedAt = services.clock.now
    group.join()
    return queue.addInTurn(job, source: list.source.name, host: host) { [self] takePlace in
      defer { group.leave() }
      let placeInLine = try await services.client.gate.lineUp(list)
      defer { placeInLine?.release() }
      // There may be thousands of these, so none is made before it has its place.
      return try await ListRefresh(
        job: job, list: list, addedAt: addedAt, placeInLine: placeInLine,
        placeAtSource: takePlace(), limits: config.limits, group: group, memory: memory,
        services: services
      ).run()
    }
  }
}
