import FoundationEssentials
import SyncCore
import SyncSQLite

// Stored times that have come to reach too far: because `max_age` was lowered, or because the clock went back.
extension Connection {
  /// Lets nothing of a source last longer than `maxAge` from its confirmation, or from now if that lies ahead.
  func limitLifetimes(of source: String, to maxAge: Duration, at now: Date) throws {
    let limit =
      "expires_at = min(expires_at, min(refreshed_at, ?3) + ?2), refreshed_at = min(refreshed_at, ?3)"
    try run(
      "UPDATE entry SET \(limit), used_at = min(used_at, ?3) WHERE source = ?1", source, maxAge, now
    )
    try run(
      "UPDATE thread SET \(limit) WHERE entry IN (SELECT key FROM entry WHERE source = ?1)", source,
      maxAge, now)
    try run("UPDATE list SET \(limit) WHERE source = ?1", source, maxAge, now)
    try run(
      """
      UPDATE list SET expires_at = min(expires_at, (
        SELECT min(entry.expires_at) FROM listing JOIN entry ON entry.key = listing.entry
        WHERE listing.list = list.key AND position > 0))
      WHERE source = ? AND entry_count > 0
      """, source)
    try run(
      """
      UPDATE response SET expires_at = min(expires_at, min(validated_at, ?3) + ?2), validated_at = min(validated_at, ?3),
        downloaded_at = min(downloaded_at, ?3), used_at = min(used_at, ?3), fresh_until = 0 WHERE source = ?1
      """, source, maxAge, now)
    try schedulePruning(ofExpiredData: true)
  }

  /// Whether something was done at a time that is still to come.
  func isAhead(of now: Date) throws -> Bool {
    try int("SELECT count(*) FROM list WHERE attempted_at > ?", now + .seconds(30)) > 0
  }

  /// After the clock has gone back: what was done in the future is due now, and pauses keep their length.
  func rewind(to now: Date, sources: [ConfiguredSource]) throws {
    for source in sources {
      try limitLifetimes(of: source.name, to: source.schedule.maxAge, at: now)
    }
    try run(
      """
      UPDATE list SET due_at = min(due_at, 0), stale_at = min(stale_at, ?1), attempted_at = ?1, paged_at = min(paged_at, ?1),
        thorough_at = min(thorough_at, ?1) WHERE attempted_at > ?1
      """, now)
    try run("UPDATE pause SET until = ?1 + until - since, since = ?1 WHERE since > ?1", now)
  }
}
