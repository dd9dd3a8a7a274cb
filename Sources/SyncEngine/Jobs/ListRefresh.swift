import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSQLite
import SyncSources

/// One job on one list: ask its source, and swap the result in, or else record the failure and change nothing.
struct ListRefresh {
  enum Reason: Equatable {
    case scheduled
    case manual
    case more
    case reorder(ids: [String])
  }

  let list: ConfiguredList
  let source: ConfiguredSource
  let reason: Reason
  let services: Services
  let limits: Limits

  private var schedule: Schedule { source.schedule }

  func run() async -> Outcome {
    let (start, stopwatch) = (services.clock.now, ContinuousClock.now)
    var outcome = Outcome(subject: list.name)
    var session: FetchSession?
    var isReplacing = reason == .scheduled || reason == .manual
    do {
      guard let (request, state) = try services.store.read({ try plan(in: $0, at: start) }) else {
        return outcome
      }
      if case .replace = request.purpose { isReplacing = true }
      let opened = try FetchSession(
        source, services: services, isManual: reason != .scheduled, bodyLimit: limits.maxBody)
      session = opened
      let batch = try await source.source.page(request, fetcher: opened.fetcher)
      // After a reload, this job's config is no longer the database's.
      try Task.checkCancellation()
      outcome.failure = batch.problem.map(source.scrubbed)
      let after = try opened.records.commit { db in
        try publish(
          batch, for: request, over: state, problem: outcome.failure, freshUntil: opened.freshUntil,
          start: start,
          in: db)
      }
      outcome.entryCount = after.entryCount
    } catch {
      let failure = source.scrubbed(Failure(error))
      outcome.failure = failure
      try? session?.records.commit { _ in }
      if isReplacing, failure.kind != .cancelled {
        _ = try? services.store.write { try record(failure, start: start, in: $0) }
      }
    }
    if let session { outcome.activity = session.records.activity }
    outcome.time = stopwatch.duration(to: .now)
    return outcome
  }

  /// Nil if there is nothing to do.
  private func plan(in db: Connection, at now: Date) throws -> (PageRequest, ListState)? {
    let state = try db.state(ofList: list.name)
    let pages = state.pages(configured: list.plan.pages, at: now)
    let purpose: PageRequest.Purpose
    switch reason {
    case .scheduled: purpose = .replace(pages: pages)
    case .more where state.isUsable(at: now):
      guard let cursor = state.cursor else { return nil }
      purpose = .append(cursor: cursor)
    case .manual, .more: purpose = .replace(pages: list.plan.pages)
    case .reorder(let ids):
      guard state.isUsable(at: now) else { return nil }
      purpose = .reorder(ids: ids, pages: pages)
    }
    var request = PageRequest(list: list.plan, purpose: purpose)
    request.memo = state.memo
    if case .append = purpose { request.held = try db.entries(onList: state.key).compactMap(\.id) }
    if reason == .scheduled, let last = state.thoroughAt, let pacing = source.pacing,
      let ledger = source.ledger
    {
      request.isThorough = pacing.isThorough(
        after: now.since(last) + schedule.slack, try ledger.balance(in: db, at: now))
    }
    return (request, state)
  }

  private func publish(
    _ batch: Batch, for request: PageRequest, over before: ListState, problem: Failure?,
    freshUntil: Date?, start: Date,
    in db: Connection
  ) throws -> ListState {
    let now = services.clock.now
    let interval = schedule.interval(
      paced: try pacedInterval(in: db, at: start),
      serverFreshness: problem == nil ? freshUntil?.since(start) : nil)
    let thoroughAt = request.isThorough ? now : before.thoroughAt ?? now
    let lifetime = Lifetime(
      refreshedAt: now, staleAt: schedule.staleTime(refreshedAt: now, interval: interval),
      expiresAt: min(
        now + schedule.maxAge,
        source.source.quota.map { thoroughAt + $0.retention } ?? .distantFuture))
    let state = try db.state(ofList: list.name)
    if case .replace = request.purpose {
      try db.switchAccount(of: source, keeping: list.name)
      try db.run(
        "UPDATE list SET thorough_at = ?, paged_at = CASE WHEN ? THEN paged_at END WHERE key = ?",
        thoroughAt,
        reason == .scheduled, state.key)
      try db.recordAttempt(
        onList: state.key, at: start, next: start + interval, failures: 0,
        error: problem?.description)
    } else if !state.isUsable(at: now) {
      throw Failure(.refused, "the list was cleared in the meantime")
    }
    try db.publish(
      Publication(batch: batch, purpose: request.purpose, lifetime: lifetime), to: list,
      schedule: schedule)
    return try db.state(ofList: list.name)
  }

  private func record(_ failure: Failure, start: Date, in db: Connection) throws {
    let state = try db.state(ofList: list.name)
    let interval = schedule.interval(
      paced: try pacedInterval(in: db, at: start), serverFreshness: nil)
    let wait = Schedule.backoff(
      failures: state.failures + 1, interval: interval, isTransient: failure.isTransient,
      jitter: services.jitter())
    // A run may come early by the slack, which would swallow a short wait, or find a pause still on.
    var next = start + wait + (wait + schedule.slack < interval * 0.9 ? schedule.slack : .zero)
    if let until = failure.pausedUntil { next = until + schedule.slack + .seconds(1) }
    try db.recordAttempt(
      onList: state.key, at: start, next: next, failures: state.failures + 1,
      error: failure.description)
  }

  private func pacedInterval(in db: Connection, at now: Date) throws -> Duration? {
    try source.ledger.flatMap { try source.pacing?.interval($0.balance(in: db, at: now)) }
  }
}

extension ConfiguredSource {
  /// A failure as it may be shown and stored.
  func scrubbed(_ failure: Failure) -> Failure {
    Failure(
      failure.kind,
      Secrets.scrub(failure.description, of: secrets).printableLine.shortened(to: 1000))
  }
}
