import FoundationEssentials
import SyncCore
import SyncSQLite

/// The keys of the `activity` table: hours since 1970.
package enum ActivityHour {
  /// The row that holds the running totals.
  package static let total = 0
  /// How many hours readers are shown.
  package static let shownCount = 24

  package static func containing(_ date: Date) -> Int {
    date.unixSeconds / Duration.hours(1).wholeSeconds
  }
}

private struct SourceSize {
  /// Nil for the responses of `get`.
  let source: String?
  let entries: Int
  let responses: Int
}

extension Connection {
  func status(bytes: Int, at now: Date) throws -> Status {
    try snapshot {
      let hours = try activityByHour()
      let present = ActivityHour.containing(now)
      let shownHours = (present - ActivityHour.shownCount + 1)...present
      return Status(
        lists: try lists(at: now),
        entries: try entryUsage(at: now),
        responses: try responseUsage(at: now),
        bytes: Status.Usage(total: bytes, limited: bytes, limit: try limit("max_size") ?? 0),
        bytesBySource: try bytesBySource(),
        activity: hours[ActivityHour.total] ?? Status.Activity(),
        hourlyActivity: shownHours.map { hours[$0] ?? Status.Activity() },
        quotas: try quotas(at: now))
    }
  }

  private func entryUsage(at now: Date) throws -> Status.Usage {
    let sql: SQL = """
      SELECT count(*) AS total,
        total(key NOT IN (SELECT entry FROM listing) AND key NOT IN (SELECT entry FROM kept)) AS limited
      FROM entry WHERE expires_at > \(now)
      """
    return try usage(sql, limit: limit("max_entries") ?? .max)
  }

  private func responseUsage(at now: Date) throws -> Status.Usage {
    let sql: SQL = """
      SELECT count(*) AS total, total(role = 'ordinary') AS limited
      FROM shown_responses WHERE role != 'image' AND expires_at > \(now)
      """
    return try usage(sql, limit: limit("max_responses") ?? 0)
  }

  private func usage(_ sql: SQL, limit: Int) throws -> Status.Usage {
    let usage = try first(sql) { row in
      try Status.Usage(total: row["total"], limited: row["limited"], limit: limit)
    }
    return usage ?? Status.Usage(total: 0, limited: 0, limit: limit)
  }

  private func bytesBySource() throws -> [String: Int] {
    let sql: SQL = """
      SELECT source, total(entry_bytes) AS entries, total(response_bytes) AS responses
      FROM (
        SELECT source, sum(size + thread_size) AS entry_bytes, 0 AS response_bytes
        FROM entry_content JOIN entry_state USING (key) GROUP BY source
        UNION ALL SELECT source, sum(size), 0 FROM article GROUP BY source
        UNION ALL SELECT source, 0, sum(size) FROM response_sizes GROUP BY source
        UNION ALL SELECT name, 0, 0 FROM source WHERE type != 'filter')
      GROUP BY source
      """
    let sizes = try rows(sql) { row in
      try SourceSize(source: row["source"], entries: row["entries"], responses: row["responses"])
    }
    let footprint = Footprint(
      usedBytes: try usedBytes(),
      entryBytes: Int(clamping: sizes.reduce(0) { $0 + Double($1.entries) }),
      responseBytes: Int(clamping: sizes.reduce(0) { $0 + Double($1.responses) }))
    var bytes: [String: Int] = [:]
    let removed = Set(try texts("SELECT name FROM removed_sources"))
    for size in sizes {
      guard let source = size.source, !removed.contains(source) else { continue }
      bytes[source] = footprint.bytes(forEntries: size.entries, responses: size.responses)
    }
    return bytes
  }

  /// Nil until a worker has given the cache that limit.
  private func limit(_ name: String) throws -> Int? {
    try int("SELECT value FROM setting WHERE key = \(name)")
  }

  private func activityByHour() throws -> [Int: Status.Activity] {
    var hours: [Int: Status.Activity] = [:]
    let sql: SQL = "SELECT hour, downloaded, not_modified, failed, hits, misses FROM activity"
    try forEachRow(sql) { row in
      let hour: Int = try row["hour"]
      var activity = Status.Activity()
      activity.downloaded = try row["downloaded"]
      activity.notModified = try row["not_modified"]
      activity.failed = try row["failed"]
      activity.hits = try row["hits"]
      activity.misses = try row["misses"]
      hours[hour] = activity
      return true
    }
    return hours
  }

  private func quotas(at now: Date) throws -> [Status.Quota] {
    let sql: SQL = """
      WITH today AS (SELECT * FROM quota_spending WHERE starts_at <= \(now) AND resets_at > \(now))
      SELECT name, coalesce(units, 0) AS units, coalesce(not_modified, 0) AS not_modified,
        daily_quota, resets_at, max(0, min(daily_quota - coalesce(spent, 0), (
          SELECT CASE WHEN max(exhausted) THEN 0 ELSE shared_quota - coalesce(sum(spent), 0) END
          FROM today AS mate WHERE mate.source = name OR mate.key_digest = source.key_digest))) AS remaining
      FROM source LEFT JOIN today ON today.source = name
      WHERE daily_quota IS NOT NULL AND NOT is_removed ORDER BY name
      """
    return try rows(sql) { row in
      Status.Quota(
        source: try row["name"],
        units: try row["units"],
        notModified: try row["not_modified"],
        limit: try row["daily_quota"],
        remaining: try row["remaining"],
        resetsAt: try row["resets_at"])
    }
  }
}
