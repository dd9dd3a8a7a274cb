import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The latest pause of each host and URL.
package struct PauseTable {
  let db: Connection

  package func hasAny(at now: Date) throws -> Bool {
    try db.exists("SELECT 1 FROM pause WHERE until > \(now)")
  }

  /// Nil if the subject has none, or it has ended.
  package func pause(on subject: Pause.Subject, at now: Date) throws -> Pause? {
    let sql: SQL = """
      SELECT kind, until, reason FROM pause WHERE scope = \(subject.scope) AND until > \(now)
      """
    return try db.first(sql) { row in
      let cause = Pause.Cause(rawValue: try row["kind"]) ?? .retryAfter
      return try Pause(subject, cause: cause, end: row["until"], reason: row["reason"])
    }
  }

  /// Never shortens what a server has asked for. `source` is the one that has earned the pause.
  package func save(_ pause: Pause, source: String?, at now: Date) throws {
    try db.run(
      """
      INSERT INTO pause (
        scope, kind, source,
        since, until, reason
      ) VALUES (
        \(pause.subject.scope), \(pause.cause.rawValue), \(source),
        \(now), \(pause.end), \(pause.reason)
      ) ON CONFLICT (scope) DO UPDATE SET
        kind = excluded.kind,
        source = excluded.source,
        since = excluded.since,
        until = excluded.until,
        reason = excluded.reason
      WHERE kind = 'backoff' OR until <= excluded.since
        OR (until < excluded.until AND excluded.kind != 'backoff')
      """)
  }

  package func liftGone(on subject: Pause.Subject) throws {
    try db.run("DELETE FROM pause WHERE scope = \(subject.scope) AND kind = 'gone'")
  }

  package func liftGone(earnedBy source: String) throws {
    try db.run("DELETE FROM pause WHERE source = \(source) AND kind = 'gone'")
  }

  /// What a server has asked for stays.
  package func liftOwn(earnedBy source: String) throws {
    try db.run("DELETE FROM pause WHERE source = \(source) AND kind != 'asked'")
  }

  /// What a server has asked for stays. Returns the number of pauses that were lifted.
  package func liftOwn(onURL cacheKey: String) throws -> Int {
    let commonPart = Pause.Subject.url(cacheKey: cacheKey, variant: "").scope
    return try db.run("DELETE FROM pause WHERE instr(scope, \(commonPart)) AND kind != 'asked'")
  }

  package func delete(endedBefore time: Date) throws {
    try db.run("DELETE FROM pause WHERE until < \(time)")
  }

  /// After the clock has gone back: a pause that began in the future begins now, at its length.
  package func rewind(to now: Date) throws {
    try db.run(
      "UPDATE pause SET until = \(now) + until - since, since = \(now) WHERE since > \(now)")
  }
}

extension Pause.Subject {
  /// The table's key. No origin starts with a blank.
  fileprivate var scope: String {
    switch self {
    case .host(let origin): origin
    case .client(let origin, let credential): "\(origin) as \(credential ?? "nobody")"
    case .downloads(let origin): "\(origin) follow-ups"
    case .url(let cacheKey, let variant): " \(cacheKey) \(variant)"
    }
  }
}
