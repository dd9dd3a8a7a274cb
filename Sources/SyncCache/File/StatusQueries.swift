import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  func status(bytes: Int, at now: Date) throws -> Status {
    try snapshot {
      let hours = try activityByHour()
      let present = now.unixSeconds / 3600
      return Status(
        lists: try lists(at: now),
        entries: try usage(
          "SELECT count(*), sum(key NOT IN (SELECT entry FROM listing)) FROM entry WHERE expires_at > ?",
          limit: "max_entries", at: now),
        responses: try usage(
          "SELECT count(*), sum(role = 'ordinary') FROM response WHERE role != 'image' AND expires_at > ?",
          limit: "max_responses", at: now),
        bytes: Status.Usage(total: bytes, limited: bytes, limit: try limit("max_size")),
        activity: hours[0] ?? Status.Activity(),
        hourlyActivity: (present - 23...present).map { hours[$0] ?? Status.Activity() },
        quotas: try quotas(at: now))
    }
  }

  private func limit(_ name: String) throws -> Int { try setting(name) { $0.int(0) } ?? 0 }

  private func usage(_ sql: String, limit name: String, at now: Date) throws -> Status.Usage {
    let counts = try first(sql, now) { ($0.int(0) ?? 0, $0.int(1) ?? 0) } ?? (0, 0)
    return Status.Usage(total: counts.0, limited: counts.1, limit: try limit(name))
  }

  /// Hour zero holds the running totals.
  private func activityByHour() throws -> [Int: Status.Activity] {
    let hours = try rows(
      "SELECT hour, downloaded, not_modified, failed, hits, misses FROM activity"
    ) { row in
      var activity = Status.Activity()
      (activity.downloaded, activity.notModified, activity.failed) = (
        row.int(1) ?? 0, row.int(2) ?? 0, row.int(3) ?? 0
      )
      (activity.hits, activity.misses) = (row.int(4) ?? 0, row.int(5) ?? 0)
      return (row.int(0) ?? 0, activity)
    }
    return Dictionary(hours) { first, _ in first }
  }

  private func quotas(at now: Date) throws -> [Status.Quota] {
    let sql = """
      SELECT name, coalesce(units, 0), coalesce(not_modified, 0), daily_quota, resets_at,
        CASE WHEN exhausted THEN 0 ELSE max(0, daily_quota - coalesce(units + not_modified * (NOT free_304), 0)) END
      FROM source LEFT JOIN quota ON quota.source = name AND starts_at <= ?1 AND resets_at > ?1
      WHERE daily_quota IS NOT NULL ORDER BY name
      """
    return try rows(sql, now) { row in
      Status.Quota(
        source: row.text(0) ?? "", units: row.int(1) ?? 0, notModified: row.int(2) ?? 0,
        limit: row.int(3) ?? 0,
        remaining: row.int(5) ?? 0, resetsAt: row.date(4))
    }
  }
}
