import FoundationEssentials
import SyncCache
import SyncCore
import SyncStore

/// Turns readers' requests into jobs, and the jobs' outcomes into answers.
@Loop final class RequestDesk {
  struct Accepted {
    let item: InboxDrain.Request
    let jobs: [Job]

    var kind: WorkerRequest.Kind { item.request.kind }
  }

  private let config: Config
  private let services: Services
  private var limiter = RequestLimiter()
  private var dropped = DroppedFiles()

  init(config: Config, services: Services) {
    self.config = config
    self.services = services
  }

  /// Empties the inbox. Read counts and refusals go into the database, and the requests that are in
  /// order are returned.
  func takeInbox() async -> [Accepted] {
    let drain = InboxDrain(folder: services.store.layout.inbox)
    let now = services.clock.now
    var accepted: [Accepted] = []
    var refusals: [String: CacheError] = [:]
    dropped.add(drain.junkCount, .unreadable)
    for item in drain.requests {
      do {
        accepted.append(try accept(item, at: now))
      } catch {
        refusals[item.ticket] = error
      }
    }
    if let complaint = dropped.takeComplaint(at: now) { services.log.warning(complaint) }
    // A full disk must not keep the accepted requests from being served.
    do {
      if accepted.contains(where: { $0.kind == .verify }) {
        try await services.store.checkIntegrity()
      }
      if !drain.reads.isEmpty { try await services.store.record(drain.reads, at: now) }
      if !refusals.isEmpty { try await file(refusals, at: now) }
    } catch {
      services.log.notice("read counts and refusals were not recorded: \(error)")
    }
    return accepted
  }

  /// Starts the jobs for each request, and a task that files the answer when they have ended.
  func start(_ requests: [Accepted], on worker: Worker, agenda: Agenda, in cycle: inout Cycle) {
    // A refresh returns a list to its first pages, so it goes before any further page.
    let ordered = requests.filter { $0.kind != .more } + requests.filter { $0.kind == .more }
    for accepted in ordered where accepted.kind != .verify {
      let request = accepted.item.request
      if let job = request.cancelledJob {
        worker.queue.cancel(job)
        continue
      }
      let started = worker.start(agenda.inOrderOfWaiting(accepted.jobs))
      // One of these that fails is for the reader alone to hear of.
      if ![.entry, .image, .article].contains(request.kind) { cycle.jobs += started.jobs }
      cycle.rebuilds += started.rebuilds
      let answer = worker.queue.spawn("answering a request for \(request.name.quoted)") { [self] in
        var report = await report(on: started, for: request)
        if report.failures.isEmpty {
          report.outcomes += await addArticle(after: accepted, on: worker)
        }
        try await self.answer(accepted.item, with: report)
      }
      cycle.answers.append(answer)
    }
  }

  /// A reader waits for the filters that follow, but one that fails is not its list's failure.
  private func report(on started: Cycle, for request: WorkerRequest) async -> Report {
    let isOnce = request.kind == .once
    let rebuilt = await started.rebuilds.outcomes().filter { isOnce || $0.subject == request.name }
    var report = Report(outcomes: await started.jobs.outcomes() + rebuilt)
    guard isOnce else { return report }
    let downloads = await started.downloads.outcomes()
    report.outcomes += downloads.filter(\.wasCancelled)
    let tally = downloads.reduce(into: ArticleTally()) { $0.add($1.articles) }
    // If the store cannot be read, filing the answer reports that.
    report.articleLines = (try? await tally.lines(in: services)) ?? []
    return report
  }

  /// The entry is what was asked for, so an article that cannot be had is no failure. Returns only the
  /// outcome of one that was cancelled, which sends the request back to the inbox.
  private func addArticle(after accepted: Accepted, on worker: Worker) async -> [Outcome] {
    guard case .entries(let name, let ids, _) = accepted.jobs.first, let id = ids.first,
      config.source(named: name).map(config.wantsArticles) == true
    else { return [] }
    let started = worker.start([.download(.article, source: name, entryID: id)])
    return await started.jobs.outcomes().filter(\.wasCancelled)
  }

  private func accept(_ item: InboxDrain.Request, at now: Date) throws(CacheError) -> Accepted {
    let jobs: [Job]
    do {
      jobs = try Job.serving(item.request, under: config)
    } catch {
      dropped.add(1, .unknownName)
      throw CacheError(.notFound, "\(error)")
    }
    if !item.isTrusted, let delay = limiter.delay(for: item.request, at: now) {
      dropped.add(1, .overRate)
      throw CacheError(.paused, "too many requests; try again in \(delay.brief)")
    }
    return Accepted(item: item, jobs: jobs)
  }

  private func file(_ refusals: [String: CacheError], at now: Date) async throws {
    try await services.store.write { tables in
      for (ticket, error) in refusals {
        try tables.answers.file(Answer(error: error), under: ticket, at: now)
      }
      try tables.answers.deleteOld(at: now)
    }
  }

  private func answer(_ item: InboxDrain.Request, with report: Report) async throws {
    let layout = services.store.layout
    let wasCutShort = Task.isCancelled && report.failures.contains { $0.kind == .cancelled }
    do {
      if wasCutShort {
        try Inbox(layout).submit(item.request, ticket: item.ticket)
      } else {
        try await file(report, for: item)
      }
    } catch {
      WorkerLock.advanceEpoch(of: layout)
      throw error
    }
  }

  private func file(_ report: Report, for item: InboxDrain.Request) async throws {
    if !item.isTrusted {
      let activity = report.activity
      limiter.charge(item.request, originRequests: activity.downloaded + activity.notModified)
    }
    var report = report
    let hasListsLeftOut = report.outcomes.contains { $0.failure?.kind == .noRoom }
    if hasListsLeftOut, let shortage = try await services.store.read(Shortage.init(in:)) {
      report.add(shortage)
    }
    let now = services.clock.now
    try await services.store.write(makesRoom: true) { [report] in
      try $0.answers.file(report.answer, under: item.ticket, at: now)
    }
  }
}
