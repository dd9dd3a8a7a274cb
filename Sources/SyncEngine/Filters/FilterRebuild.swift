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
      try FilterPlan(filter, lists: lists, stocks: stocks, at: now).step != .nothing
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
      let fault = try evaluate(
        offers, for: plan.state, after: lists[filter.name]?.attemptedAt,
        isProvisional: isProvisional,
        in: tables)
      result.hasTimedOut = fault?.isTimeout == true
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

  /// After a fault the last good entries stay, for as long as each lasts.
  private func evaluate(
    _ offers: [FilterQuery.Offer], for state: FilterTable.Standing, after lastAttempt: Date?,
    isProvisional: Bool, in tables: Tables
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
    let provenances = try tables.listings.provenances(of: selection.rivals, checksum: Link.checksum)
    let keys = selection.keys(limit: filter.limit, provenances: provenances)
    var state = state
    if !isProvisional {
      let succession = Succession(tables: tables, now: now)
      state.key = try succession.takeOver(forFilter: state.key, withEntries: keys)
    }
    try setOrder(keys, in: tables)
    if isProvisional {
      // It is left to the next rebuild to say which entries arrive.
      state.builtFrom = nil
    } else {
      try ArrivalWriter(
        tables: tables, list: state.key, now: now, lastLook: lastAttempt, isSilent: isSilent
      ).write(filtered: keys, links: selection.links(provenances: provenances))
    }
    try tables.filters.save(state)
    return nil
  }

  private func setOrder(_ keys: [Int], in tables: Tables) throws {
    let list = try tables.lists.state(of: filter.name)
    let before = list.entryCount > 0 ? try tables.listings.keys(on: list.key) : []
    let hasGaps = try tables.filters.hasGaps(list.key)
    guard keys != before || before.isEmpty || hasGaps else { return }
    try tables.listings.setOrder(keys, on: list.key, replacing: hasGaps ? [] : before)
    try tables.lists.noteOrder(of: list, hasChanged: keys != before)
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
