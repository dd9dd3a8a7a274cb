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
    for list in report.lists { try run("UPDATE list SET used_at = ? WHERE name = ?", now, list) }
    for entry in report.entries {
      try run("UPDATE entry SET used_at = ? WHERE source = ? AND id = ?", now, entry.source, entry.id)
    }
  }

  func file(_ answer: Answer, under ticket: String, at now: Date) throws {
    try run("DELETE FROM answer WHERE ticket = ?", ticket)
    try run(
      "INSERT INTO answer VALUES (?, ?, ?, ?, ?)", ticket, now, answer.error?.code.rawValue, answer.error?.description,
      answer.summary)
    try schedulePruning()
  }
}
