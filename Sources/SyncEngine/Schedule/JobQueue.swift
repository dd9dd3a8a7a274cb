import SyncCore

/// Runs all of a worker's tasks, and logs each failure that would otherwise reach nobody.
@Loop final class JobQueue {
  /// Waits for one of the source's places. From then on the job has begun, and serves nobody else.
  typealias TakePlace = @Loop () async throws -> Permit

  /// What two jobs may not work on at the same time.
  private enum Target: Hashable {
    case list(String)
    case entries(source: String, ids: [String])
  }

  /// The most jobs of one source that are fetching at a time. Half of them may be for one host.
  private static let sourceWidth = 64

  /// Called when a job or a step has ended.
  var onEnd: (Job?, Outcome) -> Void = { _, _ in }
  private let log: Log
  private let targetTurns = KeyedSemaphore<Target>()
  private var sourceTurns: [String: FairShare] = [:]
  private var unfinished: [ObjectIdentifier: Work] = [:]
  /// The jobs that have not had their turn yet.
  private var waiting: [Job: Work] = [:]
  private var otherTasks: [Int: Task<Void, Never>] = [:]
  private var lastID = 0
  private var isStopped = false

  init(log: Log) {
    self.log = log
  }

  /// The jobs that are waiting or running.
  var jobs: [Job] { unfinished.values.compactMap(\.job) }

  /// With the steps.
  var count: Int { unfinished.count }
  var isIdle: Bool { unfinished.isEmpty }

  /// A job that has not had its turn yet serves all who ask for it.
  func waitingJob(_ job: Job) -> Work? { waiting[job] }

  /// Runs a job that asks a source for a list or for entries, after those on the same ones.
  func addInTurn(
    _ job: Job, source: String, host: String = "",
    _ body: @escaping @Loop (TakePlace) async throws -> Outcome
  ) -> Work {
    if let same = waiting[job] { return same }
    let turns = sourceTurns[source] ?? FairShare(places: Self.sourceWidth)
    sourceTurns[source] = turns
    let work = add(job) { [self] in
      try await targetTurns.withTurn(Self.target(of: job), limit: 1) {
        try await body {
          let place = try await turns.take(for: host)
          waiting[job] = nil
          if Task.isCancelled { place.release() }
          try Task.checkCancellation()
          return place
        }
      }
    }
    waiting[job] = work
    return work
  }

  /// Runs a job at once.
  @discardableResult
  func add(_ job: Job, _ body: @escaping @Loop () async throws -> Outcome) -> Work {
    add(job, job.trigger, subject: job.subject, body)
  }

  /// Runs a step that follows jobs.
  func addStep(
    _ subject: String, _ trigger: Job.Trigger, _ body: @escaping @Loop () async throws -> Outcome
  ) -> Work {
    add(nil, trigger, subject: subject, body)
  }

  /// Runs work that waits on jobs or starts them. `purpose` names it in the log if it fails.
  @discardableResult
  func spawn(
    _ purpose: String, _ work: @escaping @Loop () async throws -> Void
  ) -> Task<Void, Never> {
    let id = nextID()
    let task = Loop.start { [self] in
      let failure = await Result { try await work() }.failure
      otherTasks[id] = nil
      if let failure, failure.kind != .cancelled { log.error("\(purpose): \(failure)") }
    }
    if isStopped { task.cancel() }
    otherTasks[id] = task
    return task
  }

  func cancel(_ job: Job) {
    for work in unfinished.values where work.job == job {
      work.cancel()
    }
  }

  /// Waits until there is no task, also none that was started in the meantime.
  func drain() async {
    while !unfinished.isEmpty || !otherTasks.isEmpty {
      _ = await Array(unfinished.values).outcomes()
      for task in Array(otherTasks.values) { await task.value }
    }
  }

  /// Cancels all tasks, and any that are added from now on.
  func stop() async {
    isStopped = true
    for work in unfinished.values { work.cancel() }
    for task in otherTasks.values { task.cancel() }
    await drain()
  }

  func resume() {
    isStopped = false
  }

  private func add(
    _ job: Job?, _ trigger: Job.Trigger, subject: String,
    _ body: @escaping @Loop () async throws -> Outcome
  ) -> Work {
    let work = Work(job, subject: subject) { [self] work in
      let result = await Result { try await body() }
      let outcome = result.success ?? Outcome(subject: subject, failure: result.failure)
      unfinished[ObjectIdentifier(work)] = nil
      if let job, waiting[job] === work { waiting[job] = nil }
      report(outcome, of: job, trigger)
      onEnd(job, outcome)
      return outcome
    }
    if isStopped { work.cancel() }
    unfinished[ObjectIdentifier(work)] = work
    return work
  }

  private static func target(of job: Job) -> Target {
    if case .entries(let source, let ids, _) = job { return .entries(source: source, ids: ids) }
    return .list(job.subject)
  }

  /// A failure on a list is in its cycle's report, unless a stream has set the cycle off.
  private func report(_ outcome: Outcome, of job: Job?, _ trigger: Job.Trigger) {
    guard let failure = outcome.failure, !outcome.wasCancelled else { return }
    let message = "\(outcome.subject): \(failure)"
    if trigger == .stream {
      log.warning("live updates of \(message)")
    } else if let job, job.loadedList == nil {
      // The reader that has asked gets this as its answer.
      log.debug(message)
    }
  }

  private func nextID() -> Int {
    lastID += 1
    return lastID
  }
}
