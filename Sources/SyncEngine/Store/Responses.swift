import FoundationEssentials
import SyncCore
import SyncSQLite
import SyncSources

/// A saved response without its body.
package struct ResponseRecord: Sendable, Equatable {
  /// The row, once it is stored.
  package var key: Int?
  package var status = 200
  package var contentType: String?
  package var etag: String?
  package var lastModified: String?
  /// The server ignores its own ETag, so only the date is sent.
  package var distrustsETag = false
  /// A checksum of the URL after redirects, the only one to which the validators apply.
  package var finalURL = 0
  package var size = 0
  package var checksum = 0
  /// The seconds of freshness that the server last declared.
  package var lifetime = 0
  package var freshUntil = Date.distantPast
  package var downloadedAt: Date
  package var validatedAt: Date
  package var expiresAt: Date

  package init(at now: Date, maxAge: Duration) {
    (downloadedAt, validatedAt, expiresAt) = (now, now, now + maxAge)
  }
}

/// Whose response it is, and for what.
package struct ResponseIdentity: Sendable {
  /// Unique in the cache: the owner, the URL with its parameters sorted, and a digest of what else selects it.
  package let name: String
  /// As the views show it.
  package let url: String
  package var source: String?
  package var account: String?
  package var role = Fetch.Role.ordinary

  package init(owner: String, cacheKey: String, variant: String, url: String) {
    name = String(joining: [owner, "/ ", cacheKey, " ", variant])
    self.url = url
  }
}

extension Connection {
  static let responseColumns = """
    key, status, content_type, etag, last_modified, distrusts_etag, final_url, size, checksum, lifetime, fresh_until,
    downloaded_at, validated_at, expires_at
    """
  private static let responseByName =
    "SELECT \(responseColumns) FROM response WHERE name = ? AND expires_at > ?"

  package func response(named name: String, at now: Date) throws -> ResponseRecord? {
    try first(Self.responseByName, name, now, read: ResponseRecord.init)
  }

  func hasResponses(of source: String) throws -> Bool {
    try int(
      "SELECT EXISTS (SELECT 1 FROM response WHERE name > ?1 || '/' AND name < ?1 || '0')", source)
      == 1
  }

  func addResponses(
    after key: Int, count: Int, at now: Date, to records: inout [String: ResponseRecord]
  ) throws {
    let sql =
      "SELECT \(Self.responseColumns), name FROM response WHERE key > ?1 AND key <= ?1 + ?2 AND expires_at > ?3"
    try forEachRow(sql, key, count, now) { records[$0.text(14) ?? ""] = ResponseRecord($0) }
  }

  /// Nil if the response has been pruned or replaced since its record was read, or is damaged.
  package func body(of record: ResponseRecord) throws -> [UInt8]? {
    let sql = "SELECT data FROM response JOIN body USING (key) WHERE key = ? AND checksum = ?"
    return try first(sql, record.key, record.checksum) { $0.bytes(0) }.flatMap {
      Checksum($0).value == record.checksum ? $0 : nil
    }
  }

  /// Saves a download in place of any earlier one. `head` is the status line and the headers, which only `get` keeps.
  package func save(
    _ record: ResponseRecord, body: [UInt8], head: String? = nil, as identity: ResponseIdentity
  ) throws {
    // INSERT OR REPLACE would skip the trigger that deletes the old body.
    while try insert(record, head: head, as: identity) == 0 {
      guard try run("DELETE FROM response WHERE name = ?", identity.name) > 0 else { return }
    }
    try run("INSERT INTO body VALUES (?, ?)", lastInsertedKey, body)
  }

  private func insert(_ record: ResponseRecord, head: String?, as identity: ResponseIdentity) throws
    -> Int
  {
    try run(
      """
      INSERT OR IGNORE INTO response (validated_at, used_at, name, source, account, role, url, status, content_type, etag,
        last_modified, distrusts_etag, final_url, size, checksum, lifetime, fresh_until, downloaded_at, expires_at, head)
      VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, record.validatedAt, identity.name, identity.source, identity.account,
      identity.role.rawValue, identity.url,
      record.status, record.contentType, record.etag, record.lastModified, record.distrustsETag,
      record.finalURL,
      record.size, record.checksum, record.lifetime, record.freshUntil, record.downloadedAt,
      record.expiresAt, head)
  }

  /// A key may have gone to another row since it was read. That row is then brand new, and this does it no harm.
  func renew(responses keys: [Int], of source: String, at time: Date, maxAge: Duration) throws {
    for run in keys.runs {
      try self.run(
        """
        UPDATE response SET validated_at = ?1, used_at = ?1, expires_at = ?2
        WHERE key BETWEEN ?3 AND ?4 AND (source = ?5 OR role = 'image')
        """, time, time + maxAge, run.lowerBound, run.upperBound, source)
    }
  }

  /// Notes that the origin still has the saved body.
  package func confirm(_ record: ResponseRecord, head: String? = nil) throws {
    try run(
      """
      UPDATE response SET validated_at = ?1, used_at = ?1, etag = ?, last_modified = ?, lifetime = ?, fresh_until = ?,
        expires_at = ?, head = ? WHERE key = ? AND checksum = ?
      """, record.validatedAt, record.etag, record.lastModified, record.lifetime, record.freshUntil,
      record.expiresAt,
      head,
      record.key, record.checksum)
  }
}

extension ResponseRecord {
  /// Reads `Connection.responseColumns`. A query's own columns follow, from index 14.
  init(_ row: Row) {
    (key, status, contentType) = (row.int(0), row.int(1) ?? 0, row.text(2))
    (etag, lastModified, distrustsETag) = (row.text(3), row.text(4), row.bool(5))
    (finalURL, size, checksum, lifetime) = (
      row.int(6) ?? 0, row.int(7) ?? 0, row.int(8) ?? 0, row.int(9) ?? 0
    )
    (freshUntil, downloadedAt) = (row.date(10) ?? .distantPast, row.date(11) ?? .distantPast)
    (validatedAt, expiresAt) = (row.date(12) ?? .distantPast, row.date(13) ?? .distantPast)
  }
}
