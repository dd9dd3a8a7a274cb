import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The rules of each origin's robots.txt that apply to the worker.
package struct RobotsTable {
  /// RFC 9309 allows no longer.
  package static let lifetime = Duration.days(1)

  let db: Connection

  package func rules(of origin: String, at now: Date) throws -> String? {
    try db.text("SELECT rules FROM robots WHERE origin = \(origin) AND \(Self.isCurrent(at: now))")
  }

  package func save(_ rules: String, of origin: String, at now: Date) throws {
    try db.run(
      "REPLACE INTO robots (origin, fetched_at, rules) VALUES (\(origin), \(now), \(rules))")
  }

  package func deleteExpired(at now: Date) throws {
    try db.run("DELETE FROM robots WHERE NOT \(Self.isCurrent(at: now))")
  }

  package func deleteAll() throws {
    try db.run("DELETE FROM robots")
  }

  private static func isCurrent(at now: Date) -> SQL {
    "(fetched_at > \(now - lifetime) AND fetched_at <= \(now))"
  }
}
