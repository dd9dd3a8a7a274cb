import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The worker's replies to readers' requests, by ticket.
package struct AnswerTable {
  /// An answer is read within moments.
  private static let lifetime = Duration.minutes(10)

  let db: Connection

  package func file(_ answer: Answer, under ticket: String, at now: Date) throws {
    try db.run(
      """
      INSERT OR REPLACE INTO answer (
        ticket, answered_at, code,
        message, summary
      ) VALUES (
        \(ticket), \(now), \(answer.error?.code.rawValue),
        \(answer.error?.description), \(answer.summary)
      )
      """)
    try SettingTable(db: db).schedulePruning()
  }

  /// Their number is capped too, so that a flood of requests cannot fill the cache.
  package func deleteOld(at now: Date) throws {
    try db.run(
      """
      DELETE FROM answer
      WHERE answered_at NOT BETWEEN \(now - Self.lifetime) AND \(now + Self.lifetime)
      """)
    try db.run(
      """
      DELETE FROM answer WHERE ticket IN (
        SELECT ticket FROM answer ORDER BY answered_at DESC LIMIT -1 OFFSET \(Inbox.slotCount))
      """)
  }
}
