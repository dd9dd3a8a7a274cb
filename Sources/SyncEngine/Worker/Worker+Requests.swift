import FoundationEssentials
import SyncCache
import SyncCore

/// What the worker remembers of readers' requests.
struct Intake {
  var limiter = RequestLimiter()
  var lastComplaint = Date.distantPast
  /// What has been dropped since the last complaint, by cause.
  var dropped: [String: Int] = [:]
}

extension Worker {
  /// Empties the inbox: read counts go into the database, and the requests that are in order are returned.
  func takeInbox() throws -> [InboxDrain.Request] {
    let (drain, now) = (InboxDrain(folder: store.layout.inbox), services.clock.now)
    var (accepted, refused) = ([InboxDrain.Request](), [(ticket: String, error: CacheError)]())
    intake.withLock { intake in
      if drain.junkCount > 0 { intake.dropped["unreadable", default: 0] += drain.junkCount }
      for item in drain.requests {
        guard let error = objection(to: item, limiter: &intake.limiter, at: now) else {
          accepted.append(item)
          continue
        }
        refused.append((item.ticket, error))
        intake.dropped[
          error.code == .paused ? "over the rate limit" : "for unknown lists or sources", default: 0
        ] += 1
      }
      guard !intake.dropped.isEmpty, abs(now.since(intake.lastComplaint).seconds) >= 60 else {
        return
      }
      let causes = intake.dropped.sorted { $0.key < $1.key }.map { "\($1) \($0)" }
      services.log.warning("dropped files from the inbox: \(causes.joined(separator: ", "))")
      (intake.dropped, intake.lastComplaint) = ([:], now)
    }
    if accepted.contains(where: { $0.request.kind == .verify }) {
      try store.verify(thoroughly: true)
    }
    // These are only statistics and refusals, so a full disk must not stop the cycle here.
    if !drain.reads.isEmpty || !refused.isEmpty {
      try? store.write { db in
        for report in drain.reads { try db.record(report, at: now) }
        for (ticket, error) in refused { try db.file(Answer(error: error), under: ticket, at: now) }
        try db.dropOldAnswers(at: now)
      }
    }
    return accepted
  }

  /// Starts the jobs for each request, and a task that files the answer when they have ended.
  func start(_ requests: [InboxDrain.Request], in cycle: inout Cycle) {
    // A refresh returns a list to its first pages, so it goes before any further page.
    for item in requests.filter({ $0.request.kind != .more })
      + requests.filter({ $0.request.kind == .more })
    {
      let tasks: [Task<Outcome, Never>]
      do { tasks = try self.tasks(for: item.request) } catch {
        tasks = [jobs.spawn(for: item.request.name) { throw error }]
      }
      // An entry or an image that fails is for the reader alone to hear of.
      if item.request.kind != .image, item.request.kind != .entry { cycle.jobs += tasks }
      guard item.request.kind != .cancelImage, item.request.kind != .verify else { continue }
      cycle.answers.append(
        jobs.spawn(for: item.request.name) { [self] in await file(answerTo: item, after: tasks) })
    }
  }

  private func file(answerTo item: InboxDrain.Request, after tasks: [Task<Outcome, Never>]) async
    -> Outcome
  {
    var report = Report(outcomes: [])
    for task in tasks { report.outcomes.append(await task.value) }
    if Task.isCancelled, report.failures.contains(where: { $0.kind == .cancelled }) {
      _ = try? Inbox(store.layout).submit(item.request, ticket: item.ticket)
    } else {
      let activity = report.activity
      if !item.isTrusted {
        intake.withLock {
          $0.limiter.charge(
            item.request, originRequests: activity.downloaded + activity.notModified)
        }
      }
      do {
        try store.write(makesRoom: true) {
          try $0.file(report.answer, under: item.ticket, at: services.clock.now)
        }
      } catch {
        WorkerLock.advanceEpoch(of: store.layout)
      }
    }
    return Outcome(subject: item.request.name)
  }

  private func objection(to item: InboxDrain.Request, limiter: inout RequestLimiter, at now: Date)
    -> CacheError?
  {
    let (request, name) = (item.request, item.request.name)
    let isKnown =
      switch request.kind {
      case .refresh: lists[name] != nil || sources[name] != nil
      case .once: lists[name] != nil || sources[name] != nil || name.isEmpty
      case .more: lists[name] != nil
      case .entry, .image, .cancelImage: sources[name] != nil
      case .verify: true
      }
    guard isKnown else {
      return CacheError(.notFound, "the worker has no list or source named \(name.quoted)")
    }
    guard !item.isTrusted else { return nil }
    return limiter.delay(for: request, at: now).map {
      CacheError(.paused, "too many requests; try again in \($0.brief)")
    }
  }

  private func tasks(for request: WorkerRequest) throws -> [Task<Outcome, Never>] {
    switch request.kind {
    case .refresh, .once: return refresh(try config.lists(named: request.name), isManual: true)
    case .more:
      return submit([lists[request.name]].compactMap { $0?.memberNames == nil ? $0 : nil }) {
        (.more(list: $0), { .more })
      }
    case .entry:
      guard let source = sources[request.name] else { return [] }
      let refresh = EntryRefresh(
        ids: [request.id], source: source, withThread: true, services: services,
        limits: config.limits)
      return [
        jobs.submit(.entry(source: source.name, id: request.id), source: source.name) {
          await refresh.run().outcome
        }
      ]
    case .image:
      guard let source = sources[request.name], source.fetchesImages else {
        throw Failure(.refused, "this source fetches no images; set \"images\": true for it")
      }
      guard let url = try imageURL(for: request) else {
        throw Failure(.missing, "no image is known for \(request.id.quoted)")
      }
      let holder = try store.read { try $0.lists(holding: request.id, of: source.name) }.first
      return [
        images.fetch(
          url, of: source, home: (holder.flatMap { lists[$0] } ?? source.lists.first)?.plan.home)
      ]
    case .cancelImage:
      if let url = try imageURL(for: request) {
        jobs.cancel { $0 == .image(url: url, isAsked: true) }
      }
      return []
    case .verify: return []
    }
  }

  private func imageURL(for request: WorkerRequest) throws -> String? {
    try store.read {
      try $0.entries([request.id], of: request.name, lastingBeyond: services.clock.now)
    }[request.id]?
    .imageURL
  }
}
