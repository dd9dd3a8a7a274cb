import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// All that one job on a list leaves in the store. It is complete before its transaction begins.
///
/// The library has a type of the same name, which tells a reader what has come of this.
final class ListChange: Sendable {
  enum Kind: Sendable {
    case entries(Batch)
    /// The origin still has the list just as it is stored.
    case unchanged
    /// The list stays as it is. `jitter`, from 0 to 1, is for its backoff.
    case failure(Failure, jitter: Double)
  }

  /// For a change that builds on a list which has been cleared since, or has expired.
  static let listHasGone = Failure(.refused, "the list was cleared in the meantime")

  let kind: Kind
  let plan: ListPlan
  let yield: SourceFetcher.Yield
  /// Those that the job has not saved yet.
  let responses: UnsavedResponses
  /// Those of all of its source's lists, if it follows its rhythm.
  let weights: Weights
  let now: Date
  /// About the bytes of the entries that it brings.
  private let entryBytes: Int

  init(
    _ kind: Kind, plan: ListPlan, yield: SourceFetcher.Yield, responses: UnsavedResponses,
    weights: Weights, at now: Date
  ) {
    self.kind = kind
    self.plan = plan
    self.yield = yield
    self.responses = responses
    self.weights = weights
    self.now = now
    entryBytes = if case .entries(let batch) = kind { batch.size } else { 0 }
  }

  var list: ConfiguredList { plan.list }
  var source: ConfiguredSource { plan.list.source }
  /// The most that it adds to the cache, by the size of its content.
  var size: Int { entryBytes + responses.bytes }

  /// Applies some in one transaction, and returns what has become of each list.
  static func apply(_ changes: [ListChange], to tables: Tables) throws -> [ListState] {
    var admission = Admission(tables)
    let states = try changes.map { try $0.apply(to: tables, admission: &admission) }
    let activity = changes.reduce(into: Status.Activity()) { $0 += $1.responses.activity }
    if let last = changes.last { try tables.activity.add(activity, at: last.now) }
    return states
  }

  /// A list for which there is no room is left out instead.
  private func apply(to tables: Tables, admission: inout Admission) throws -> ListState {
    var state = try tables.lists.state(of: list.name)
    if let size = try refusedSize(of: state, by: &admission) {
      try tables.leaveOut(list: state.key, size: size, at: now)
      state.isLeftOut = true
    }
    try responses.saveResponses(in: tables)
    guard !state.isLeftOut else { return state }
    switch kind {
    case .entries(let batch):
      return try replaceEntries(of: state, with: batch, in: tables)
    case .unchanged:
      state.dueAt = try renew(state, in: tables)
    case .failure(let failure, let jitter):
      state.dueAt = try record(failure, on: state, jitter: jitter, in: tables)
    }
    return state
  }

  /// The size of a batch that is not to be stored. A list that is stored already may grow, and so
  /// may one whose bodies are: it is for pruning to find out whether they still fit.
  private func refusedSize(of state: ListState, by admission: inout Admission) throws -> Int? {
    guard case .entries(let batch) = kind else { return nil }
    if let size = batch.excessiveSize { return try admission.size(ofEntries: size) }
    let isNew = state.entryCount == 0 && entryBytes > 0 && yield.pinnedBytes == nil
    guard try state.isLeftOut || (isNew && !admission.admits(entryBytes: entryBytes)) else {
      return nil
    }
    return try admission.size(ofEntries: entryBytes) + (yield.pinnedBytes ?? 0)
  }

  /// The entries borrow the list's times, so none of them is read or written. Returns when the list
  /// is due.
  private func renew(_ state: ListState, in tables: Tables) throws -> Date {
    try checkIsStillLoaded(state)
    let refresh = try times(of: state, listing: [], problem: nil, in: tables)
    try tables.lists.record(refresh, of: state.key, error: nil)
    var others = try tables.lists.entriesThatDoNotBorrow(from: state.key)
    if plan.request.isFull {
      try tables.lists.lend(yield.firstFetch, of: state.key)
      others += try tables.listings.attachments(of: state.key)
    }
    // What a light refresh carries over keeps its fetch number.
    let fetchNumber = plan.request.isFull ? yield.firstFetch : .unknown
    try tables.entries.confirm(others, lifetime: refresh.lifetime, fetchNumber: fetchNumber)
    if pagedAt(of: state) != state.pagedAt {
      try tables.lists.setPaging(
        of: state.key, loadedPages: plan.request.pages, cursor: state.cursor, pagedAt: nil)
    }
    return refresh.nextAt
  }

  /// Returns when the list is due.
  private func record(_ failure: Failure, on state: ListState, jitter: Double, in tables: Tables)
    throws -> Date
  {
    let failures = state.failures + 1
    let interval = source.schedule.interval(paced: try pacedIntervals(in: tables)?.fixed)
    let next = source.schedule.retryTime(
      after: failure, failures: failures, attemptedAt: plan.startedAt, interval: interval,
      jitter: jitter)
    try tables.lists.recordFailure(
      of: state.key, at: plan.startedAt, next: next, failures: failures, error: failure.description)
    try tables.responses.link(yield.checksums, to: state.key, asCurrent: false)
    try saveSourceState(yield.sourceState, of: state, in: tables)
    return next
  }

  /// Nil leaves it as it is.
  func saveSourceState(_ text: String?, of state: ListState, in tables: Tables) throws {
    guard let text else { return }
    try tables.lists.setSourceState(
      text, isLasting: list.definition.keepsSourceState, of: state.key)
  }

  func checkIsStillLoaded(_ state: ListState) throws {
    let hasBeenClosed = state.entryCount == 0 && plan.state.entryCount > 0
    guard state.isLoaded(at: now), !hasBeenClosed else { throw Self.listHasGone }
  }

  /// When a reader has last asked for a page. A refresh by hand returns a list to its configured
  /// pages.
  func pagedAt(of state: ListState) -> Date? {
    if plan.isAppending { return now }
    return plan.job.trigger == .hand ? nil : state.pagedAt
  }
}
