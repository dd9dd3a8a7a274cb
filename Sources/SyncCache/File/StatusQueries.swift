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

  package func footprint() throws -> Footprint {
    try Footprint(
      usedBytes: usedBytes(), entryBytes: int("SELECT sum(entry_bytes) FROM tally") ?? 0,
      responseBytes: int("SELECT sum(response_bytes) FROM tally") ?? 0)
  }

  /// Those that are stored, less the few that have expired or are hidden.
  private func entryUsage(at now: Date) throws -> Status.Usage {
    let sql: SQL = """
      SELECT
        (SELECT total(entries) FROM tally WHERE source NOT IN removed_sources) - (
          SELECT count(*) FROM (
            SELECT entry AS suspect FROM expiries WHERE time <= \(now)
            UNION SELECT s.key FROM removed_lists AS l CROSS JOIN entry_state AS s ON home = l.key
              WHERE (SELECT source FROM list WHERE key = l.key) NOT IN removed_sources
          ) CROSS JOIN entry ON key = suspect
          WHERE source NOT IN removed_sources AND expires_at <= \(now)) AS total,
        (SELECT count(*) FROM entry_state AS s
          WHERE is_loose AND expires_at > \(now)
            AND NOT EXISTS (SELECT 1 FROM listing WHERE entry = s.key)
            AND NOT (\(Self.isAnyRemoved) AND EXISTS (SELECT 1 FROM hidden_entries WHERE key = s.key))
        ) AS limited
      """
    return try usage(sql, limit: limit("max_entries") ?? .max)
  }

  /// They are counted one by one only if some may have expired or be hidden.
  private func responseUsage(at now: Date) throws -> Status.Usage {
    let areAllShown = try exists(
      "SELECT 1 FROM setting WHERE key = 'expire_at' AND value > \(now) AND NOT \(Self.isAnyRemoved)"
    )
    let tallied: SQL = """
      SELECT total(pinned_bodies + ordinary_bodies) AS total, total(ordinary_bodies) AS limited
      FROM tally
      """
    let counted: SQL = """
      SELECT count(*) AS total, total(role = 'ordinary') AS limited
      FROM shown_responses WHERE role != 'image' AND expires_at > \(now)
      """
    return try usage(areAllShown ? tallied : counted, limit: limit("max_responses") ?? 0)
  }

  private static let isAnyRemoved: SQL =
    "(EXISTS (SELECT 1 FROM removed_lists) OR EXISTS (SELECT 1 FROM removed_sources))"

  private func usage(_ sql: SQL, limit: Int) throws -> Status.Usage {
    let usage = try first(sql) { row in
      try Status.Usage(total: row["total"], limited: row["limited"], limit: limit)
    }
    return usage ?? Status.Usage(total: 0, limited: 0, limit: limit)
  }

  private func bytesBySource() throws -> [String: Int] {
    let sql: SQL = """
      SELECT name, coalesce(entry_bytes, 0) AS entries, coalesce(response_bytes, 0) AS responses
      FROM source LEFT JOIN tally ON tally.source = name WHERE type != 'filter' AND NOT is_removed
      """
    let footprint = try footprint()
    let sizes: [(String, Int)] = try rows(sql) { row in
      try (row["name"], footprint.bytes(forEntries: row["entries"], responses: row["responses"]))
    }
    return Dictionary(sizes) { first, _ in first }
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
