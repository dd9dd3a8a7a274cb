import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// A source's spending of its daily quota. It is in the store, so it holds across runs.
struct QuotaLedger: Sendable {
  private let name: String
  private let source: any RationedSource
  private let every: Duration
  /// The sources that have its key, and it among them.
  private let pool: [QuotaPools.Member]

  /// Nil unless the source makes requests that are rationed.
  init?(_ configured: ConfiguredSource) {
    guard let source = configured.loader as? any RationedSource, let key = source.quota.key.secret
    else { return nil }
    name = configured.name
    self.source = source
    every = configured.schedule.every
    pool = configured.quotaPools.members(withKey: key)
  }

  // MARK: Limits

  /// Limits that add up to more than is usual say that the key has been given more.
  var sharedLimit: Int {
    max(source.quota.usualLimit, pool.compactMap(\.source.quota.dailyLimit).reduce(0, +))
  }

  var limit: Int { source.quota.dailyLimit ?? sharedLimit }

  /// Its part of the key's quota, before any list's length is known.
  var expectedLimit: Int { min(limit, Int(clamping: Double(sharedLimit) * share(lengths: [:]))) }

  /// The sources divide a key's quota by their needs, so that all stretch their intervals alike.
  private func share(lengths: [String: [Int]]) -> Double {
    func need(of member: QuotaPools.Member) -> Double {
      let cost = member.source.dailyCost(every: member.every, lengths: lengths[member.name] ?? [])
      return Double(max(1, min(cost, member.source.quota.dailyLimit ?? .max)))
    }
    guard pool.count > 1, let own = pool.first(where: { $0.name == name }) else { return 1 }
    return need(of: own) / pool.map(need).reduce(0, +)
  }

  // MARK: Pacing

  func pacedIntervals(in tables: Tables, at now: Date) throws -> PacedIntervals {
    source.intervals(every: every, balance: try balance(in: tables, at: now))
  }

  func isFullRefreshDue(after elapsed: Duration, in tables: Tables, at now: Date) throws -> Bool {
    source.isFullRefreshDue(after: elapsed, every: every, balance: try balance(in: tables, at: now))
  }

  private func balance(in tables: Tables, at now: Date) throws -> QuotaBalance {
    var lengths: [String: [Int]] = [:]
    for member in pool {
      let names = member.source.listsOfUnknownLength.map { "\(member.name)/\($0)" }
      lengths[member.name] = try tables.lists.lengths(of: names)
    }
    var balance = try day(in: tables, at: now).balance(at: now, share: share(lengths: lengths))
    balance.lengths = lengths[name] ?? []
    return balance
  }

  // MARK: Spending

  func isDayOpen(in tables: Tables, at now: Date) throws -> Bool {
    try tables.quotas.isOpen(source.quotaDay(containing: now), for: name)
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
    return QuotaDay(
      limit: limit, sharedLimit: sharedLimit, isNotModifiedFree: source.quota.isNotModifiedFree,
      span: span, spending: try tables.quotas.spending(of: name, on: span))
  }
}
