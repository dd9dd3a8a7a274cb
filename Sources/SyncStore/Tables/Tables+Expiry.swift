import FoundationEssentials
internal import SyncSQLite

// The times of expiry, across the tables that have them.
extension Tables {
  package func earliestExpiry() throws -> Date? {
    let seconds = try db.int(
      """
      SELECT min(time) FROM (
        SELECT min(expires_at) AS time FROM entry_state WHERE is_loose
        UNION ALL SELECT CASE WHEN (SELECT grace_until FROM keeping WHERE source = name) ISNULL
          THEN (SELECT min(until) FROM kept WHERE source = name)
          ELSE (SELECT min(\(KeptTable.end)) FROM kept WHERE source = name) END FROM source
        UNION ALL SELECT min(expires_at) FROM response WHERE has_body
        UNION ALL SELECT min(expires_at) FROM thread
        UNION ALL SELECT min(expires_at) FROM list WHERE entry_count > 0)
      """)
    return seconds.map(Date.init(unixSeconds:))
  }
}
