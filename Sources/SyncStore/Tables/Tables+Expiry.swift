import FoundationEssentials
internal import SyncSQLite

// The times of expiry, across the tables that have them.
extension Tables {
  package func earliestExpiry() throws -> Date? {
    let seconds = try db.int(
      """
      SELECT min(time) FROM (
        SELECT min(expires_at) AS time FROM entry_times
        UNION ALL SELECT min(expires_at) FROM response
        UNION ALL SELECT min(expires_at) FROM thread
        UNION ALL SELECT min(expires_at) FROM list WHERE entry_count > 0)
      """)
    return seconds.map(Date.init(unixSeconds:))
  }

  /// Lets nothing of a source last longer than `maxAge` from its confirmation, or from now if that
  /// lies ahead: for when `max_age` is lowered, or the clock has gone back.
  package func limitLifetimes(of source: String, to maxAge: Duration, at now: Date) throws {
    let limitedTimes: SQL = """
      expires_at = min(expires_at, min(refreshed_at, \(now)) + \(maxAge)),
      refreshed_at = min(refreshed_at, \(now))
      """
    let entries: SQL = "(SELECT key FROM entry_content WHERE source = \(source))"
    try db.run(
      """
      UPDATE entry_state SET \(limitedTimes), used_at = min(used_at, \(now)) WHERE key IN \(entries)
      """)
    try db.run("UPDATE thread SET \(limitedTimes) WHERE entry IN \(entries)")
    try db.run("UPDATE list SET \(limitedTimes) WHERE source = \(source)")
    try db.run(
      """
      UPDATE list SET expires_at = min(expires_at, (
        SELECT min(times.expires_at) FROM listing JOIN entry_times AS times ON times.key = entry
        WHERE listing.list = list.key AND position > 0))
      WHERE source = \(source) AND entry_count > 0
      """)
    try db.run(
      """
      UPDATE response SET
        expires_at = min(expires_at, min(validated_at, \(now)) + \(maxAge)),
        validated_at = min(validated_at, \(now)),
        downloaded_at = min(downloaded_at, \(now)),
        used_at = min(used_at, \(now)),
        fresh_until = 0
      WHERE source = \(source)
      """)
    try db.run(
      """
      UPDATE receipt_line SET downloaded_at = min(downloaded_at, \(now)), fresh_until = 0
      WHERE list IN (SELECT key FROM list WHERE source = \(source))
      """)
    try settings.scheduleExpiry()
  }
}
