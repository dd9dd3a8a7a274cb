import SyncCore

/// Runs a worker's tasks. Jobs in one lane run one at a time, and a job that is still waiting serves all who ask for it.
final class JobQueue: Sendable {
  enum Job: Hashable, Sendable {
    case refresh(list: String, isManual: Bool)
    case more(list: String)
    case reorder(list: String)

    case entry(source: String, id: String)
    case image(url: String, isAsked: Bool)

    var lane: String {
      switch self {
      case .refresh(let list, _), .more(let list), .reorder(let list): list
      case .entry(let source, let id): "\(source)/ \(id)"
      case .image(let url, _): "/ " + url
      }
    }
  }

  private struct State {
    var lastID = 0
    var tasks: [Int: (job: Job?, task: Task<Outcome, Never>)] = [:]
    var waiting: [Job: (id: Int, task: Task<Outcome, Never>)] = [:]
    var isStopped = false
  }

  /// The most lists of one source that are refreshed at a time, which bounds memory and descriptors.
  private static let sourceWidth = 32

  private let executor: WorkQueue
  private let state = Locked(State())
  private let lanes = Gate()
  private let sources = Gate()
  private let onFinish: @Sendable () -> Void

  init(executor: WorkQueue, onFinish: @escaping @Sendable () -> Void) {
    (self.executor, self.onFinish) = (executor, onFinish)
  }

  /// The jobs that are waiting or running.
  var jobs: [Job] { state.withLock { $0.tasks.values.compactMap(\.job) } }

  @discardableResult
  func submit(
    _ job: Job, source: String? = nil, _ work: @escaping @Sendable () async throws -> Outcome
  ) -> Task<
    Outcome, Never
  > {
    state.withLock { state in
      if let waiting = state.waiting[job], !waiting.task.isCancelled { return waiting.task }
      let id = state.lastID + 1
      let task = start(job, subject: job.lane, in: &state) { [self] in
        try checkRunning()
        try await lanes.enter(job.lane, limit: 1)
        defer { lanes.leave(job.lane) }
        if let source { try await sources.enter(source, limit: Self.sourceWidth) }
        defer { if let source { sources.leave(source) } }
        self.state.withLock { if $0.waiting[job]?.id == id { $0.waiting[job] = nil } }
        return try await work()
      }
      state.waiting[job] = (id, task)
      return task
    }
  }

  /// Runs work that belongs to no lane.
  @discardableResult
  func spawn(_ work: @escaping @Sendable () async throws -> Void) -> Task<Outcome, Never> {
    spawn(for: "") { [self] in
      try checkRunning()
      try await work()
      return Outcome(subject: "")
    }
  }

  /// Like `spawn`, for work that has an outcome, and that runs even if the queue is stopping.
  func spawn(for subject: String, _ work: @escaping @Sendable () async throws -> Outcome) -> Task<
    Outcome, Never
  > {
    state.withLock { start(nil, subject: subject, in: &$0, work) }
  }

  func cancel(where isUnwanted: (Job) -> Bool) {
    for (job, task) in state.withLock({ Array($0.tasks.values) }) where job.map(isUnwanted) == true
    { task.cancel() }
  }

  /// Waits until there is no task, also none that was started in the meantime.
  func drain() async {
    while let task = state.withLock({ $0.tasks.values.first?.task }) { _ = await task.value }
  }

  func stop() async {
    let tasks = state.withLock { state in
      state.isStopped = true
      return state.tasks.values.map(\.task)
    }
    for task in tasks { task.cancel() }
    await drain()
  }

  private func checkRunning() throws {
    if state.withLock({ $0.isStopped }) { throw CancellationError() }
  }

  private func start(
    _ job: Job?, subject: String, in state: inout State,
    _ work: @escaping @Sendable () async throws -> Outcome
  ) -> Task<Outcome, Never> {
    state.lastID += 1
    let id = state.lastID
    let task = Task(executorPreference: executor) { [self] in
      defer {
        self.state.withLock { state in
          state.tasks[id] = nil
          if let job, state.waiting[job]?.id == id { state.waiting[job] = nil }
        }
        if job != nil { onFinish() }
      }
      do {
        return try await work()
      } catch {
        return Outcome(subject: subject, failure: Failure(error))
      }
    }
    state.tasks[id] = (job, task)
    return task
  }
}
