import FoundationEssentials
import SyncCore
import SyncStore

/// Brings a filter in step with its members, within one transaction.
struct FilterRebuild: Sendable {
  struct Result: Sendable {
    /// It has a failure if the filter is left as it was: since this rebuild, or an earlier one.
    var outcome: Outcome
    /// Whether that failure is other than before.
    var isFailureNew = false
    var wasEvaluated = false
    var hasTimedOut = false
  }

  let filter: Filter
  let now: Date
  /// The lists that jobs are working on.
  var loading: Set<String> = []
  /// Whatever comes onto the filter is remembered without arriving.
  var isSilent = false

  /// After an upgrade, builds each filter again as of its last rebuild. What that adds is no news, since
  /// the rules have changed and not the members.
  static func followUpgrade(of filters: [Filter], in tables: Tables) throws {
    guard try tables.settings.isSet(.filtersAreOutdated) else { return }
    try tables.settings.set(.filtersAreOutdated, to: false)
    for filter in filters {
      let lists = try tables.filters.standings(of: Array(filter.sources))
      guard let time = lists[filter.name]?.attemptedAt else { continue }
      let isBehind = filter.fetchedLists.contains { lists[$0.name]?.attemptedAt ?? time > time }
      if !isBehind {
        _ = try FilterRebuild(filter: filter, now: time, isSilent: true).apply(to: tables)
      }
    }
  }

  /// Whether there is anything to do for any of them.
  static func isAnyDue(among filters: [Filter], in tables: Tables, at now: Date) throws -> Bool {
    let (lists, stocks) = try inputs(of: filters, in: tables, at: now)
    return try filters.contains { filter in
      let step = try FilterPlan(filter, lists: lists, stocks: stocks, at: now).step
      return if case .nothing = step { false } else { true }
    }
  }

  /// Without `mayEvaluate`, a filter that would have to be evaluated stays as it is.
  func apply(to tables: Tables, mayEvaluate: Bool = true) throws -> Result {
    let (lists, stocks) = try Self.inputs(of: [filter], in: tables, at: now)
    let plan = try FilterPlan(filter, lists: lists, stocks: stocks, at: now)
    var result = Result(outcome: Outcome(subject: filter.name))
    switch plan.step {
    case .nothing:
      break
    case .saveState:
      try tables.filters.save(plan.state)
    case .close:
      try tables.lists.close(plan.state.key)
      try tables.filters.save(plan.state)
    case .evaluate(let offers):
      guard mayEvaluate else { break }
      result.wasEvaluated = true
      let isProvisional = FilterPlan.isProvisional(filter, lists: lists, loading: loading, at: now)
      do {
        try evaluate(
          FilterEvaluation(filter: filter, offers: offers, tables: tables, now: now),
          for: plan.state, after: lists[filter.name]?.attemptedAt, isProvisional: isProvisional)
      } catch let fault as FilterQuery.Fault {
        try record(fault, on: plan.state, in: tables)
        result.hasTimedOut = fault.isTimeout
      }
    }
    let state = try tables.lists.state(of: filter.name)
    if state.failures > 0 {
      result.outcome.failure = state.lastError.map { Failure(.invalidData, $0) }
      result.isFailureNew = state.lastError != lists[filter.name]?.lastError
    } else if let expiry = state.expiresAt, expiry > now {
      result.outcome.entryCount = state.entryCount
    }
    return result
  }

  /// It writes nothing if it throws a fault.
  private func evaluate(
    _ evaluation: FilterEvaluation, for state: FilterTable.Standing, after lastAttempt: Date?,
    isProvisional: Bool
  ) throws {
    let tables = evaluation.tables
    var state = state
    guard !isProvisional else {
      _ = try setOrder(to: evaluation.whole(), in: tables)
      // It is left to the next rebuild to say which entries arrive.
      state.builtFrom = nil
      try tables.evaluations.forget(state.key)
      return try tables.filters.save(state)
    }
    var result = try evaluation.update(state.key) ?? evaluation.whole()
    let key = try Succession(tables: tables, now: now)
      .takeOver(forFilter: state.key, withEntries: result.keys)
    // One that takes over has had no entries, so those that have come are all.
    if key != state.key { result.part = nil }
    state.key = key
    let moves = try setOrder(to: result, in: tables)
    try ArrivalWriter(
      tables: tables, list: key, now: now, lastLook: lastAttempt, isSilent: isSilent,
      scope: result.part.map { $0.scope + moves.all }
    ).write(filtered: result.keys, links: result.links)
    try tables.filters.save(state)
    guard let bounds = filter.query.ageBounds else { return }
    try tables.evaluations.save(result.state, of: key)
    try tables.evaluations.prepare(forLinks: filter.isUnique, forAges: !bounds.isEmpty)
  }

  /// The last good entries stay, for as long as each lasts.
  private func record(_ fault: FilterQuery.Fault, on state: FilterTable.Standing, in tables: Tables)
    throws
  {
    let error = filter.list.source.scrubbed(Failure(.invalidData, fault.message)).description
    try tables.filters.closeGaps(in: state.key, at: now)
    try tables.filters.recordFailure(of: state, error: error)
  }

  private func setOrder(to result: FilterEvaluation.Result, in tables: Tables) throws
    -> ListingTable.Moves
  {
    let list = try tables.lists.state(of: filter.name)
    let reordering =
      try result.part?.reordering
      ?? Reordering(
        from: list.entryCount > 0 ? tables.listings.keys(on: list.key) : [], to: result.keys)
    let moves = try tables.listings.apply(reordering, to: list.key)
    try tables.lists.noteOrder(of: list, after: moves)
    if filter.isMember { try tables.evaluations.noteChange(of: moves.all) }
    return moves
  }

  private static func inputs(
    of filters: [Filter], in tables: Tables, at now: Date
  ) throws -> (lists: [String: FilterTable.Standing], stocks: [String: KeptTable.Stock]) {
    let lists = try tables.filters.standings(of: filters.flatMap(\.sources).unique())
    var stocks: [String: KeptTable.Stock] = [:]
    for case .kept(let source) in filters.flatMap(\.members) where stocks[source] == nil {
      stocks[source] = try tables.kept.stock(of: source, at: now)
    }
    return (lists, stocks)
  }
}
