import FoundationEssentials
internal import SyncSQLite

// Mending what was stored under a wrong clock.
extension Tables {
  /// What has happened in the future has happened now. No lifetime changes.
  package func setTimesBack(to now: Date) throws {
    let columns: [(table: SQL, name: SQL)] = [
      ("list", "refreshed_at"), ("list", "fully_refreshed_at"), ("arrival", "arrived_at"),
      ("entry_content", "first_seen_at"), ("entry_state", "refreshed_at"),
      ("entry_state", "used_at"), ("entry_state", "date"), ("thread", "refreshed_at"),
      ("thread", "read_whole_at"),
      ("response", "validated_at"), ("response", "downloaded_at"), ("response", "used_at"),
    ]
    for (table, name) in columns {
      try db.run("UPDATE \(table) SET \(name) = \(now) WHERE \(name) > \(now)")
    }
    try db.run("UPDATE list SET built_from = NULL")
    try evaluations.forgetAll()
    try settings.set(.clockWentBack, to: nil)
  }

  /// Lets each lifetime that began after `time` begin now.
  package func restartLifetimes(begunAfter time: Date, at now: Date) throws {
    let lifetimes: [(table: SQL, start: SQL, end: SQL)] = [
      ("entry_state", "refreshed_at", "expires_at"), ("thread", "refreshed_at", "expires_at"),
      ("response", "validated_at", "expires_at"), ("kept", "left_at", "until"),
    ]
    for (table, start, end) in lifetimes {
      try db.run(
        """
        UPDATE \(table) SET \(end) = \(now) + (\(end) - \(start)), \(start) = \(now)
        WHERE \(start) > \(time)
        """)
    }
    // A list that has been closed must not pass for an empty one.
    try db.run(
      """
      UPDATE list SET expires_at = \(now) + (expires_at - refreshed_at), refreshed_at = \(now)
      WHERE refreshed_at > \(time) AND (entry_count > 0 OR expires_at > \(now))
      """)
    try db.run("UPDATE kept SET until = retention_ends_at WHERE until > retention_ends_at")
    try db.run("UPDATE list SET built_from = NULL")
    try evaluations.forgetAll()
    try settings.scheduleExpiry()
  }
}
