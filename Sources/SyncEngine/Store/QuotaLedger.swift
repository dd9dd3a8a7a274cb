import FoundationEssentials
import SyncCore
import SyncSQLite
import SyncSources

/// A source's spending on the present quota day, shared by every process that writes the cache.
struct QuotaLedger {
  let source: String
  let terms: QuotaTerms

  func balance(in db: Connection, at now: Date) throws -> QuotaBalance {
    let day = try day(in: db, at: now)
    let spent = day.units + (terms.isNotModifiedFree ? 0 : day.notModified)
    var balance = QuotaBalance(
      remaining: day.isExhausted ? 0 : max(0, terms.dailyLimit - spent),
      untilReset: day.end.since(now))
    if terms.isNotModifiedFree {
      balance.chargedShare = Double(day.units + 1) / Double(day.units + day.notModified + 1)
    }
    return balance
  }

  /// Books a unit before its request leaves, so that a kill cannot lose it. Throws if there is none left.
  func charge(in db: Connection, at now: Date) throws {
    guard try balance(in: db, at: now).remaining > 0 else { throw try refusal(in: db, at: now) }
    try open(in: db, at: now)
    try db.run("UPDATE quota SET units = units + 1 WHERE source = ?", source)
  }

  /// Takes back the unit of a request that was answered 304, or that never left.
  func refund(asNotModified: Bool, chargedAt: Date, in db: Connection) throws {
    try db.run(
      "UPDATE quota SET units = units - 1, not_modified = not_modified + ? WHERE source = ? AND units > 0 AND starts_at <= ?",
      asNotModified, source, chargedAt)
  }

  /// The origin says that the quota is spent, whatever our count is.
  func exhaust(in db: Connection, at now: Date) throws -> Failure {
    try open(in: db, at: now)
    try db.run("UPDATE quota SET exhausted = 1 WHERE source = ?", source)
    return try refusal(in: db, at: now)
  }

  /// Starts a new day if the last one is over.
  func open(in db: Connection, at now: Date) throws {
    let day = QuotaDay(containing: now)
    try db.run(
      """
      INSERT INTO quota (source, starts_at, resets_at) VALUES (?1, ?2, ?3) ON CONFLICT (source) DO UPDATE
      SET starts_at = ?2, resets_at = ?3, units = 0, not_modified = 0, exhausted = 0 WHERE starts_at != ?2
      """, source, day.start, day.end)
  }

  private func refusal(in db: Connection, at now: Date) throws -> Failure {
    let day = try day(in: db, at: now)
    let cause =
      day.isExhausted
      ? "the origin says that the quota is spent"
      : "the daily_quota of \(terms.dailyLimit) units is spent"
    return Failure(.paused(until: day.end), "\(cause); paused until \(day.end.timestamp)")
  }

  private func day(in db: Connection, at now: Date) throws -> (
    units: Int, notModified: Int, isExhausted: Bool, end: Date
  ) {
    let day = QuotaDay(containing: now)
    let sql = "SELECT units, not_modified, exhausted FROM quota WHERE source = ? AND starts_at = ?"
    return try db.first(sql, source, day.start) {
      ($0.int(0) ?? 0, $0.int(1) ?? 0, $0.bool(2), day.end)
    } ?? (
      0, 0, false, day.end
    )
  }
}

extension ConfiguredSource {
  /// Nil unless the source makes requests that are rationed.
  var ledger: QuotaLedger? {
    source.quota.flatMap { $0.key == nil ? nil : QuotaLedger(source: name, terms: $0) }
  }
}
