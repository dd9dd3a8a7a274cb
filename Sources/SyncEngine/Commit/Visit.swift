import FoundationEssentials
import SyncCore
import SyncStore

/// A job's requests for a list, which have succeeded: what they mean for its times.
struct Visit: Sendable {
  let plan: ListPlan
  /// The responses that it has decoded, or has found unchanged.
  let receipt: Receipt
  let jobFetch: FetchNumber
  /// Until when the origin has declared them all fresh.
  let freshUntil: Date?
  let now: Date

  var list: ConfiguredList { plan.list }
  var source: ConfiguredSource { plan.list.source }

  /// What the list's entries get. For a refresh, the list gets it too, and its next due time.
  func stamp(_ key: Int, problem: Failure?, in tables: Tables) throws -> Lifetime {
    let freshness = problem == nil ? freshUntil?.since(plan.startedAt) : nil
    let paced = try QuotaLedger(source)?.pacedInterval(in: tables, at: plan.startedAt)
    let interval = source.schedule.interval(paced: paced, serverFreshness: freshness)
    let fullyRefreshedAt = plan.request.isFull ? now : plan.state.fullyRefreshedAt ?? now
    let retentionEnd = source.traits.retention.map { fullyRefreshedAt + $0 }
    let lifetime = source.schedule.lifetime(from: now, interval: interval, endingBy: retentionEnd)
    guard plan.isRefresh else { return lifetime }
    try tables.lists.setLifetime(lifetime, of: key)
    try tables.lists.setFullRefreshTime(fullyRefreshedAt, of: key)
    try tables.lists.recordAttempt(
      on: key, at: plan.startedAt, next: .at(plan.startedAt + interval), failures: 0,
      error: problem?.description)
    return lifetime
  }

  /// When a reader has last asked for a page. A refresh by hand returns a list to its configured
  /// pages.
  func pagedAt(of state: ListState) -> Date? {
    if plan.isAppending { return now }
    return plan.job.trigger == .hand ? nil : state.pagedAt
  }
}
