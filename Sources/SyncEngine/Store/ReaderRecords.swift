import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite

// What the store keeps on behalf of readers.
extension Connection {
  func record(_ report: ReadReport, at now: Date) throws {
    var activity = Status.Activity()
    (activity.hits, activity.misses) = (report.hits, report.misses)
    try add(activity, at: now)
    for list in report.lists {
      try run(
        """
        UPDATE entry SET used_at = ?1 WHERE used_at < ?1 AND key IN (
          SELECT entry FROM list JOIN listing ON listing.list = list.key WHERE name = ?2 AND position <= 100)
        """, now, list)
    }
    for entry in report.entries {
      try run(
        "UPDATE entry SET used_at = ? WHERE source = ? AND id = ?", now, entry.source, entry.id)
    }
  }

  /// An answer is read within moments. The count is capped so that a flood of requests cannot fill the cache.
  func dropOldAnswers(at now: Date) throws {
    try run(
      "DELETE FROM answer WHERE answered_at NOT BETWEEN ? AND ?", now - .minutes(10),
      now + .minutes(10))
    try run(
      "DELETE FROM answer WHERE ticket IN (SELECT ticket FROM answer ORDER BY answered_at DESC LIMIT -1 OFFSET ?)",
      Inbox.slotCount)
  }

  func file(_ answer: Answer, under ticket: String, at now: Date) throws {
    try run("DELETE FROM answer WHERE ticket = ?", ticket)
    try run(
      "INSERT INTO answer VALUES (?, ?, ?, ?, ?)", ticket, now, answer.error?.code.rawValue,
      answer.error?.description,
      answer.summary)
    try schedulePruning()
  }
}
