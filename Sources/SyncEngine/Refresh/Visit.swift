import FoundationEssentials
import SyncCore
import SyncStore

/// A job's requests for a list, which have succeeded: what they mean for its times.
final class Visit: Sendable {
  let plan: ListPlan
  /// The responses that it has decoded, or has found unchanged.
  let checksums: [String: Int]
  let jobFetch: FetchNumber
  /// Until when the origin has declared them all fresh.
  let freshUntil: Date?
  let now: Date

  init(
    plan: ListPlan, checksums: [String: Int], jobFetch: FetchNumber, freshUntil: Date?, now: Date
  ) {
    self.plan = plan
    self.checksums = checksums
    self.jobFetch = jobFetch
    self.freshUntil = freshUntil
    self.now = now
  }

  var list: ConfiguredList { plan.list }
  var source: ConfiguredSource { plan.list.source }

  /// For a refresh, gives the list its new times. Those of the result are also for its entries.
  func stamp(_ key: Int, problem: Failure?, in tables: Tables) throws -> ListTable.Refresh {
    let freshness = problem == nil ? freshUntil?.since(plan.startedAt) : nil
    let paced = try QuotaLedger(source)?.pacedInterval(in: tables, at: plan.startedAt)
    let interval = source.schedule.interval(paced: paced, serverFreshness: freshness)
    let start = try tables.settings.laterOfTrustedTime(and: now)
    let fullyRefreshedAt = plan.request.isFull ? start : plan.state.fullyRefreshedAt ?? start
    let retentionEnd = source.traits.retention.map { fullyRefreshedAt + $0 }
    let refresh = ListTable.Refresh(
      lifetime: source.schedule.lifetime(
        from: start, at: now, interval: interval, endingBy: retentionEnd),
      fullyRefreshedAt: fullyRefreshedAt, startedAt: plan.startedAt,
      nextAt: plan.startedAt + interval)
    if plan.isRefresh { try tables.lists.record(refresh, of: key, error: problem?.description) }
    return refresh
  }

  /// Whether the list that this visit builds on is still there. It may have been cleared since, or
  /// have expired while the commit was waiting.
  func findsListAsItWas(_ state: ListState) -> Bool {
    let hasBeenClosed = state.entryCount == 0 && plan.state.entryCount > 0
    return state.isLoaded(at: now) && !hasBeenClosed
  }

  /// When a reader has last asked for a page. A refresh by hand returns a list to its configured
  /// pages.
  func pagedAt(of state: ListState) -> Date? {
    if plan.isAppending { return now }
    return plan.job.trigger == .hand ? nil : state.pagedAt
  }
}
