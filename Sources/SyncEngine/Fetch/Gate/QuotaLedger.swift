import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// A source's spending of its daily quota. It is in the store, so it holds across runs.
struct QuotaLedger: Sendable {
  private let name: String
  private let source: any RationedSource
  private let every: Duration

  /// Nil unless the source makes requests that are rationed.
  init?(_ configured: ConfiguredSource) {
    guard let source = configured.loader as? any RationedSource, source.quota.key.secret != nil
    else { return nil }
    name = configured.name
    self.source = source
    every = configured.schedule.every
  }

  // MARK: Pacing

  func pacedInterval(in tables: Tables, at now: Date) throws -> Duration {
    source.interval(every: every, balance: try day(in: tables, at: now).balance(at: now))
  }

  func isFullRefreshDue(after elapsed: Duration, in tables: Tables, at now: Date) throws -> Bool {
    let balance = try day(in: tables, at: now).balance(at: now)
    return source.isFullRefreshDue(after: elapsed, every: every, balance: balance)
  }

  // MARK: Spending

  func isDayOpen(in tables: Tables, at now: Date) throws -> Bool {
    try tables.quotas.spending(of: name, on: source.quotaDay(containing: now)) != nil
  }

  func openDay(in tables: Tables, at now: Date) throws {
    try tables.quotas.open(source.quotaDay(containing: now), for: name)
  }

  /// Books a unit, or throws if none is left.
  func charge(in tables: Tables, at now: Date) throws {
    let day = try day(in: tables, at: now)
    guard day.remaining > 0 else { throw day.refusal }
    try tables.quotas.open(day.span, for: name)
    try tables.quotas.chargeUnit(to: name)
  }

  /// Takes back the unit of a request that was answered 304, or that never left.
  func refund(chargedAt: Date, asNotModified: Bool, in tables: Tables) throws {
    try tables.quotas.refundUnit(to: name, chargedAt: chargedAt, asNotModified: asNotModified)
  }

  /// The origin says that the quota is spent, whatever our count is. Returns the refusal.
  func exhaust(in tables: Tables, at now: Date) throws -> Failure {
    try openDay(in: tables, at: now)
    try tables.quotas.setExhausted(true, for: name)
    return try day(in: tables, at: now).refusal
  }

  private func day(in tables: Tables, at now: Date) throws -> QuotaDay {
    let span = source.quotaDay(containing: now)
    let spending = try tables.quotas.spending(of: name, on: span) ?? QuotaTable.Spending()
    return QuotaDay(terms: source.quota, span: span, spending: spending)
  }
}
