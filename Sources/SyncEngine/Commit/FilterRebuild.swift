import FoundationEssentials
import SyncCore
import SyncStore

/// Brings a filter in step with its members, within one transaction.
struct FilterRebuild: Sendable {
  struct Result: Sendable {
    /// Nil if it has nothing to show.
    var entryCount: Int?
    /// Why it is left as it was: since this rebuild, or an earlier one.
    var failure: Failure?
    /// Whether that is other than before.
    var isFailureNew = false
    var wasEvaluated = false
    var hasTimedOut = false
  }

  let filter: Filter
  let now: Date
  /// Whether jobs on its members are still under way.
  var isInterim = false

  /// Whether there is anything to do for any of them.
  static func isAnyDue(among filters: [Filter], in tables: Tables, at now: Date) throws -> Bool {
    try plans(for: filters, in: tables, at: now).contains { $0.step != .nothing }
  }

  /// Without `mayEvaluate`, a filter that would have to be evaluated stays as it is.
  func apply(to tables: Tables, mayEvaluate: Bool = true) throws -> Result {
    guard let plan = try Self.plans(for: [filter], in: tables, at: now).first else {
      return Result()
    }
    let errorBefore = try tables.lists.state(of: filter.name).lastError
    var result = Result()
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
      result.hasTimedOut = try evaluate(offers, for: plan.state, in: tables)?.isTimeout == true
    }
    let state = try tables.lists.state(of: filter.name)
    if state.failures > 0 {
      result.failure = state.lastError.map { Failure(.invalidData, $0) }
      result.isFailureNew = state.lastError != errorBefore
    } else if let expiry = state.expiresAt, expiry > now {
      result.entryCount = state.entryCount
    }
    return result
  }

  /// After a fault the last good entries stay, for as long as each lasts.
  private func evaluate(
    _ offers: [FilterQuery.Offer], for state: FilterTable.Standing, in tables: Tables
  ) throws -> FilterQuery.Fault? {
    var selection = FilterSelection()
    do {
      try filter.query.forEachMatch(among: offers, withURLs: filter.isUnique, in: tables, at: now) {
        selection.add(key: $0.key, position: $0.position, url: $0.url)
      }
    } catch let fault as FilterQuery.Fault {
      let error = filter.list.source.scrubbed(Failure(.invalidData, fault.message)).description
      try tables.filters.closeGaps(in: state.key, at: now)
      try tables.filters.recordFailure(of: state, error: error)
      return fault
    }
    let keys = selection.keys(limit: filter.limit)
    try OrderWriter(tables: tables, list: tables.lists.state(of: filter.name)).writeFiltered(keys)
    var state = state
    if isInterim, filter.isLimited {
      // Old entries may fill the places of members that are being loaded again, as after an outage.
      // Those do not arrive, so it is left to the last rebuild to say which do.
      state.builtFrom = nil
    } else {
      try ArrivalWriter(tables: tables, list: state.key, now: now)
        .write(filtered: keys, links: selection.links)
    }
    try tables.filters.save(state)
    return nil
  }

  private static func plans(
    for filters: [Filter], in tables: Tables, at now: Date
  ) throws -> [FilterPlan] {
    let lists = try tables.filters.standings(of: filters.flatMap(\.sources).unique())
    var stocks: [String: KeptTable.Stock] = [:]
    for case .kept(let source) in filters.flatMap(\.members) where stocks[source] == nil {
      stocks[source] = try tables.kept.stock(of: source, at: now)
    }
    return try filters.map { try FilterPlan($0, lists: lists, stocks: stocks, at: now) }
  }
}
