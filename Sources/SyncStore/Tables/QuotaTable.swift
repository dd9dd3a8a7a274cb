import FoundationEssentials
internal import SyncSQLite

/// What each rationed source may spend in a day, and what it has spent on the present one.
package struct QuotaTable {
  package struct Allowance: Sendable, Equatable {
    /// Of the API key that was last seen.
    package let keyDigest: String?
    package let dailyLimit: Int?
    /// For all sources with that key together.
    package let sharedLimit: Int?
    package let isNotModifiedFree: Bool

    package init(keyDigest: String?, dailyLimit: Int?, sharedLimit: Int?, isNotModifiedFree: Bool) {
      self.keyDigest = keyDigest
      self.dailyLimit = dailyLimit
      self.sharedLimit = sharedLimit
      self.isNotModifiedFree = isNotModifiedFree
    }
  }

  package struct Spending: Sendable {
    /// Requests that were not answered 304.
    package var units = 0
    package var notModified = 0
    /// What the other sources with its key have spent.
    package var byOthers = 0
    /// The origin has said that the key's quota is spent, whatever our count is.
    package var isExhausted = false

    package init() {}
  }

  let db: Connection

  package func allowance(of source: String) throws -> Allowance? {
    let sql: SQL =
      "SELECT key_digest, daily_quota, shared_quota, free_304 FROM source WHERE name = \(source)"
    return try db.first(sql) { row in
      Allowance(
        keyDigest: try row["key_digest"],
        dailyLimit: try row["daily_quota"],
        sharedLimit: try row["shared_quota"],
        isNotModifiedFree: try row["free_304"] as Bool? == true)
    }
  }

  package func setAllowance(_ allowance: Allowance, of source: String) throws {
    try db.run(
      """
      UPDATE source SET
        key_digest = \(allowance.keyDigest),
        daily_quota = \(allowance.dailyLimit),
        shared_quota = \(allowance.sharedLimit),
        free_304 = \(allowance.isNotModifiedFree)
      WHERE name = \(source)
      """)
  }

  package func spending(of source: String, on day: Range<Date>) throws -> Spending {
    let sql: SQL = """
      SELECT source, units, not_modified, spent, exhausted FROM quota_spending
      WHERE starts_at = \(day.lowerBound) AND (source = \(source)
        OR key_digest = (SELECT key_digest FROM source WHERE name = \(source)))
      """
    var spending = Spending()
    try db.forEachRow(sql) { row in
      if try row["source"] == source {
        spending.units = try row["units"]
        spending.notModified = try row["not_modified"]
      } else {
        spending.byOthers += try row["spent"]
      }
      if try row["exhausted"] { spending.isExhausted = true }
      return true
    }
    return spending
  }

  package func isOpen(_ day: Range<Date>, for source: String) throws -> Bool {
    try db.exists("SELECT 1 FROM quota WHERE source = \(source) AND starts_at = \(day.lowerBound)")
  }

  /// Starts counting anew, unless this day is already the one that is counted.
  package func open(_ day: Range<Date>, for source: String) throws {
    try db.run(
      """
      INSERT INTO quota (source, starts_at, resets_at)
      VALUES (\(source), \(day.lowerBound), \(day.upperBound))
      ON CONFLICT (source) DO UPDATE SET
        starts_at = excluded.starts_at, resets_at = excluded.resets_at,
        units = 0, not_modified = 0, exhausted = 0
      WHERE starts_at != excluded.starts_at
      """)
  }

  package func chargeUnit(to source: String) throws {
    try db.run("UPDATE quota SET units = units + 1 WHERE source = \(source)")
  }

  /// Does nothing if a new day has begun since the unit was charged.
  package func refundUnit(to source: String, chargedAt: Date, asNotModified: Bool) throws {
    try db.run(
      """
      UPDATE quota SET units = units - 1, not_modified = not_modified + \(asNotModified)
      WHERE source = \(source) AND units > 0 AND starts_at <= \(chargedAt)
      """)
  }

  /// For all sources with its key.
  package func setExhausted(_ isExhausted: Bool, for source: String) throws {
    try db.run(
      """
      UPDATE quota SET exhausted = \(isExhausted) WHERE source = \(source) OR source IN (
        SELECT name FROM source
        WHERE key_digest = (SELECT key_digest FROM source WHERE name = \(source)))
      """)
  }

  package func forgetSpending(of source: String) throws {
    try db.run("DELETE FROM quota WHERE source = \(source)")
  }

  package func deleteDays(endedBefore time: Date) throws {
    try db.run("DELETE FROM quota WHERE resets_at < \(time)")
  }
}
