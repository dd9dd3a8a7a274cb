import FoundationEssentials
internal import SyncSQLite

// The times of expiry, across the tables that have them.
extension Tables {
  package func earliestExpiry() throws -> Date? {
    let seconds = try db.int(
      """
      SELECT min(time) FROM (
        SELECT min(expires_at) AS time FROM entry_times WHERE key NOT IN (SELECT entry FROM kept)
        UNION ALL SELECT min(\(KeptTable.end)) FROM kept
        UNION ALL SELECT min(expires_at) FROM response WHERE has_body
        UNION ALL SELECT min(expires_at) FROM thread
        UNION ALL SELECT min(expires_at) FROM list WHERE entry_count > 0)
      """)
    return seconds.map(Date.init(unixSeconds:))
  }
}
