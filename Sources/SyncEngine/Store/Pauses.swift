import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSQLite

/// A time during which a host or a URL is not asked.
package struct Pause: Sendable, Equatable {
  /// The raw values are stored.
  package enum Kind: String, Sendable {
    /// The server named the time. Nothing lifts this.
    case asked
    /// Our own caution, which a refresh by hand ignores.
    case backoff
    /// The URL answered 410. Only `clear` lifts this.
    case gone
  }

  package let scope: String
  package let kind: Kind
  package let until: Date
  package let reason: String

  /// The pause that a response calls for: a 429 pauses its host, and a 503 only its URL.
  package init?(
    after response: Response, host: String, url: String, stopsWhenGone: Bool, at now: Date
  ) {
    switch response.status {
    case 429, 503:
      let asked = response.retryAfter(now: now)
      // A 503 that names no time is left to the list's own backoff.
      guard let delay = asked ?? (response.status == 429 ? .minutes(1) : nil) else { return nil }
      // The stored time is rounded down to a second, and must not end the pause early.
      let until = Date(unixSeconds: (now + delay + .milliseconds(999)).unixSeconds)
      self.init(
        response.status == 429 ? host : url, asked == nil ? .backoff : .asked, until: until,
        response.failure.description)
    case 410 where stopsWhenGone:
      self.init(url, .gone, until: now + .days(3650), response.failure.description)
    default: return nil
    }
  }

  init(_ scope: String, _ kind: Kind, until: Date, _ reason: String) {
    (self.scope, self.kind, self.until, self.reason) = (scope, kind, until, reason)
  }

  /// What a pause on one URL is stored under.
  struct URLScope {
    let cacheKey: String
    /// Tells apart URLs that differ only in their secrets.
    var variant = ""

    var text: String { " \(cacheKey) \(variant)" }
  }

  var failure: Failure {
    let message =
      switch kind {
      case .asked: "\(reason); paused until \(until.timestamp), as the server asked (Retry-After)"
      case .backoff: "\(reason); paused until \(until.timestamp)"
      case .gone:
        "\(reason); stopped: remove it from the config, or `syncworker clear` it to try again"
      }
    return Failure(.paused(until: until), message)
  }
}

extension Connection {
  /// The longest pause on a host or a URL.
  func pause(host: String, url: String, at now: Date, ignoringBackoff: Bool) throws -> Pause? {
    let sql = """
      SELECT scope, kind, until, reason FROM pause WHERE scope IN (?, ?) AND until > ? AND NOT (kind = 'backoff' AND ?)
      ORDER BY until DESC
      """
    return try first(sql, host, url, now, ignoringBackoff) { row in
      Pause(
        row.text(0) ?? "", row.text(1).flatMap(Pause.Kind.init) ?? .asked,
        until: row.date(2) ?? now, row.text(3) ?? "")
    }
  }

  func hasPauses(at now: Date) throws -> Bool {
    try int("SELECT EXISTS (SELECT 1 FROM pause WHERE until > ?)", now) == 1
  }

  /// How often a scope has been paused in a row.
  func failures(inScope scope: String) throws -> Int {
    try int("SELECT failures FROM pause WHERE scope = ?", scope)
  }

  /// Never shortens what a server has asked for.
  func save(_ pause: Pause, source: String?, at now: Date) throws {
    try run(
      """
      INSERT INTO pause VALUES (?1, ?2, ?3, ?4, ?5, 1, ?6) ON CONFLICT (scope) DO UPDATE
      SET kind = ?2, source = ?3, since = ?4, until = ?5, reason = ?6, failures = failures + 1
      WHERE kind = 'backoff' OR until <= ?4 OR (until < ?5 AND ?2 != 'backoff')
      """, pause.scope, pause.kind.rawValue, source, now, pause.until, pause.reason)
  }
}
