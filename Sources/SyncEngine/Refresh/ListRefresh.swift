import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// One job on one list: plan, fetch and decode, commit. A failure is recorded, and changes nothing
/// else.
@Loop final class ListRefresh {
  private let job: Job
  private let list: ConfiguredList
  private let addedAt: Date
  private let limits: Limits
  private let group: CommitGroup
  private let memory: CycleMemory
  private let services: Services
  private let placeInLine: Permit?
  private let placeAtSource: Permit
  private var plan: ListPlan?
  private var fetcher: SourceFetcher?
  private var outcome: Outcome

  /// The places are those that the job has been waiting for.
  init(
    job: Job, list: ConfiguredList, addedAt: Date, placeInLine: Permit?, placeAtSource: Permit,
    limits: Limits, group: CommitGroup, memory: CycleMemory, services: Services
  ) {
    self.job = job
    self.list = list
    self.addedAt = addedAt
    self.placeInLine = placeInLine
    self.placeAtSource = placeAtSource
    self.limits = limits
    self.group = group
    self.memory = memory
    self.services = services
    outcome = Outcome(subject: job.subject)
  }

  private var source: ConfiguredSource { list.source }

  func run() async -> Outcome {
    let stopwatch = ContinuousClock.now
    do {
      do {
        try await refresh()
      } catch let failure as Failure where failure == ListChange.listHasGone {
        fetcher?.session.discardResponses()
        // What the origin has confirmed is no longer stored, so it is asked again in full.
        guard plan?.isRefresh == true else { throw failure }
        try await fetcher?.session.flush()
        closeFetcher()
        try await refresh(trustsStoredList: false)
      }
    } catch {
      releasePlaces()
      await record(source.scrubbed(error))
    }
    releasePlaces()
    closeFetcher()
    outcome.time = stopwatch.duration(to: .now)
    return outcome
  }

  private func refresh(trustsStoredList: Bool = true) async throws {
    let now = services.clock.now
    let (plan, start) = try await services.store.read { [job, list] tables in
      let plan = try ListPlan(
        job, list: list, trustsStoredList: trustsStoredList, in: tables, at: now)
      return (plan, Result { try list.source.startFetching(in: tables, at: now) })
    }
    guard let plan else { return }
    self.plan = plan
    let gate = services.client.gate
    if let farTurn = try await gate.waitForTurn(of: list, since: addedAt, store: services.store) {
      return try await putOff(plan.job, until: farTurn)
    }
    let fetcher = try await SourceFetcher(
      source, trigger: plan.job.trigger, bodyLimit: limits.maxBody, start: start.get(), plan: plan,
      sharedReplies: memory.replies, services: services)
    self.fetcher = fetcher
    fetcher.session.begin(holding: placeInLine)
    let batch = try await load(plan, through: fetcher)
    releasePlaces()
    try Task.checkCancellation()
    let state = try await commit(batch.map { .entries($0) } ?? .unchanged, after: plan)
    if state.isLeftOut { throw Shortage.cause }
    outcome.entryCount = state.entryCount
    outcome.failure = batch?.problem
  }

  /// That is no failure of the list's, and leaves it due.
  private func putOff(_ job: Job, until turn: Turn) async throws {
    outcome.dueAt = turn.time
    guard job.trigger == .hand else {
      services.log.debug("\(list.name): \(turn.failure)")
      outcome.isPutOff = true
      return
    }
    outcome.failure = turn.failure
    guard case .refresh(let name, _) = job else { return }
    try await services.store.write { [now = services.clock.now] in
      try $0.lists.makeDue(name, by: now)
    }
  }

  /// Nil if the list is unchanged.
  private func load(_ plan: ListPlan, through fetcher: SourceFetcher) async throws -> Batch? {
    // A task keeps the most stack that it has needed, and hundreds may wait for one commit.
    async let loaded = source.loader.load(plan.request, through: fetcher)
    guard var batch = try await loaded else { return nil }
    batch.problem = batch.problem.map(source.scrubbed)
    if let problem = batch.toleratedProblem {
      services.log.info("\(list.name): going on without: \(source.scrubbed(problem))")
    }
    note(batch.warnings, of: plan)
    return batch
  }

  /// Cron would mail a warning with each change of the list, so it gets only the first.
  private func note(_ warnings: [Batch.Warning], of plan: ListPlan) {
    // One page says little about all items.
    guard plan.isRefresh else { return }
    let isNews = job.trigger == .hand || plan.state.fullyRefreshedAt == nil
    let messages = warnings.map { source.scrubbed(Failure(.usage, $0.description)) }
    if isNews {
      outcome.warnings = messages
    } else {
      for message in messages { services.log.notice("\(list.name): \(message)") }
    }
  }

  /// The responses that are still unsaved go along.
  private func commit(_ kind: ListChange.Kind, after plan: ListPlan) async throws -> ListState {
    let weights = try await weights()
    func commit(with responses: UnsavedResponses) async throws -> ListState {
      let yield = fetcher?.yield ?? SourceFetcher.Yield(firstFetch: .unknown)
      let change = ListChange(
        kind, plan: plan, yield: yield, responses: responses, weights: weights,
        at: services.clock.now)
      let state = try await group.commit(change, heldBytes: fetcher?.bodies.heldBytes ?? 0)
      outcome.dueAt = state.dueAt
      return state
    }
    guard let fetcher else { return try await commit(with: UnsavedResponses(source: source.name)) }
    return try await fetcher.session.handOverUnsaved(to: commit)
  }

  private func weights() async throws -> Weights {
    guard list.followsRhythm else { return Weights() }
    return try await memory.weights.value(for: source.name) {
      try await services.store.read { [source] in try $0.lists.weights(of: source.name) }
    }
  }

  private func record(_ failure: Failure) async {
    outcome.failure = failure
    let isListsOwn = failure.kind != .cancelled && failure.kind != .noRoom
    guard let plan else {
      outcome.isUnrecorded = isListsOwn
      return
    }
    // A page or an order that cannot be had says nothing about when the list is due.
    guard plan.isRefresh, isListsOwn else {
      await attempt("its responses were not saved") { try await fetcher?.session.flush() }
      return
    }
    let change = ListChange.Kind.failure(failure, jitter: services.jitter())
    // The second attempt is without the responses, in case that there is no room for those.
    if (try? await commit(change, after: plan)) != nil { return }
    outcome.isUnrecorded = await !attempt("its failure was not recorded") {
      _ = try await commit(change, after: plan)
    }
  }

  /// For what follows a failure. The job's report names that first cause, so this is only logged.
  @discardableResult
  private func attempt(_ consequence: String, _ body: () async throws -> Void) async -> Bool {
    guard let failure = await Result(awaiting: body).failure else { return true }
    let isNews = failure != outcome.failure
    if isNews { services.log.notice("\(list.name): \(consequence): \(failure)") }
    return false
  }

  /// Once the origin has been asked, the next job need not wait for this one's commit.
  private func releasePlaces() {
    placeInLine?.release()
    placeAtSource.release()
  }

  private func closeFetcher() {
    guard let fetcher = fetcher.take() else { return }
    outcome.activity += fetcher.session.activity
    fetcher.close()
  }
}
