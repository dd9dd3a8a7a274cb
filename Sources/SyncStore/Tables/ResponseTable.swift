import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The last response to each request, of sources and of `get` alike. Deleting one takes its body along.
package struct ResponseTable {
  /// One of the responses to a URL.
  package struct Variant: Sendable {
    package let record: ResponseRecord
    fileprivate let name: String

    package func isSaved(as identity: ResponseIdentity) -> Bool { name == identity.name }
  }

  /// The records of all of a source's pinned bodies.
  package struct PinnedRecords: Sendable {
    // A record is large, and up to two thirds of a dictionary's slots are empty.
    private var records: [ResponseRecord] = []
    private var indexByName: [String: Int] = [:]

    fileprivate init(capacity: Int) {
      records.reserveCapacity(capacity)
      indexByName.reserveCapacity(capacity)
    }

    package subscript(identity: ResponseIdentity) -> ResponseRecord? {
      guard !records.isEmpty else { return nil }
      return indexByName[identity.name].map { records[$0] }
    }

    fileprivate mutating func add(_ record: ResponseRecord, named name: String) {
      indexByName[name] = records.count
      records.append(record)
    }
  }

  let db: Connection

  // MARK: Reading

  package func record(for identity: ResponseIdentity, at now: Date) throws -> ResponseRecord? {
    let sql: SQL = """
      SELECT \(ResponseRecord.columns) FROM response
      WHERE name = \(identity.name) AND expires_at > \(now)
      """
    return try db.first(sql, read: ResponseRecord.init)
  }

  package func pinnedRecords(
    of source: String, expecting count: Int, at now: Date
  ) throws -> PinnedRecords {
    let sql: SQL = """
      SELECT \(ResponseRecord.columns), name FROM response
      WHERE \(Self.isPinned(by: source)) AND expires_at > \(now)
      """
    var records = PinnedRecords(capacity: count)
    try db.forEachRow(sql) { row in
      records.add(try ResponseRecord(row), named: try row["name"])
      return true
    }
    return records
  }

  /// The responses whose variant starts with that of `identity`, the latest first.
  package func variants(of identity: ResponseIdentity, at now: Date) throws -> [Variant] {
    // Variants are digests, and the tilde sorts after all of their characters.
    let sql: SQL = """
      SELECT \(ResponseRecord.columns), name FROM response
      WHERE name >= \(identity.name) AND name < \(identity.name + "~") AND expires_at > \(now)
      ORDER BY validated_at DESC, key DESC
      """
    return try db.rows(sql) { try Variant(record: ResponseRecord($0), name: $0["name"]) }
  }

  /// The body of an entry of a `urls` source, with its type.
  package func pinnedBody(at url: String, of source: String) throws -> (
    type: String?, bytes: [UInt8]
  )? {
    let sql: SQL = """
      SELECT content_type, data FROM response JOIN body USING (key)
      WHERE url = \(url) AND source = \(source) AND role = 'pinned'
      ORDER BY validated_at DESC, key DESC
      """
    return try db.first(sql) { try ($0["content_type"], $0["data"]) }
  }

  /// The latest copy of an image, whichever source has fetched it.
  package func image(at url: String, at now: Date) throws -> ResponseRecord? {
    let sql: SQL = """
      SELECT \(ResponseRecord.columns) FROM response
      WHERE url = \(url) AND role = 'image' AND expires_at > \(now) ORDER BY validated_at DESC
      """
    return try db.first(sql, read: ResponseRecord.init)
  }

  /// Nil if it has been evicted or replaced since its record was read, or is damaged.
  package func body(of record: ResponseRecord) throws -> [UInt8]? {
    let sql: SQL = """
      SELECT data FROM response JOIN body USING (key)
      WHERE key = \(record.key) AND checksum = \(record.checksum)
      """
    guard let body = try db.first(sql, read: { try $0["data"] as [UInt8] }) else { return nil }
    return Checksum(body).value == record.checksum ? body : nil
  }

  // MARK: Writing

  /// Saves a download in place of any earlier one. One that was fetched later stays.
  /// Returns whether it has added a row, which calls for a pruning.
  package func save(_ record: ResponseRecord, body: [UInt8]?, as identity: ResponseIdentity) throws
    -> Bool
  {
    // INSERT OR REPLACE would skip the trigger that deletes the old body.
    while try !insertIfNew(record, hasBody: body != nil, as: identity) {
      if try updateIfSame(record, body: body, as: identity) { return false }
      let deleted = try db.run(
        "DELETE FROM response WHERE name = \(identity.name) AND NOT \(isLater(than: record))")
      guard deleted > 0 else { return false }
    }
    if let body {
      try db.run("INSERT INTO body (key, data) VALUES (\(db.lastInsertedKey), \(body))")
    }
    return true
  }

  /// Notes that the origin still has the saved body, and what it now says of it.
  package func confirm(_ record: ResponseRecord) throws {
    try db.run(
      """
      UPDATE response SET \(Self.confirmation(by: record))
      WHERE key = \(record.key) AND checksum = \(record.checksum)
      """)
  }

  /// Like `confirm`, where nothing but the times has changed.
  ///
  /// A key may have gone to another row since it was read. That row is then brand new, and this
  /// does it no harm.
  package func renew(_ keys: [Int], of source: String?, at time: Date, expiresAt: Date) throws {
    for run in keys.runs {
      try db.run(
        """
        UPDATE response SET validated_at = \(time), used_at = \(time), expires_at = \(expiresAt)
        WHERE key BETWEEN \(run.lowerBound) AND \(run.upperBound)
          AND (source IS \(source) OR role = 'image')
        """)
    }
  }

  package func markUsed(_ record: ResponseRecord, at now: Date) throws {
    try db.run(
      "UPDATE response SET used_at = \(now) WHERE key = \(record.key) AND used_at != \(now)")
  }

  /// It goes by the names, which have an index.
  static func isPinned(by source: String) -> SQL {
    let names = ResponseIdentity.names(ofSource: source)
    return "name > \(names.lowerBound) AND name < \(names.upperBound) AND role = 'pinned'"
  }

  private func isLater(than record: ResponseRecord) -> SQL {
    "(fetch_number > \(record.fetchNumber.value) AND fetch_number <= \(FetchNumber.latest.value))"
  }

  /// A body that has come again is not written again.
  private func updateIfSame(
    _ record: ResponseRecord, body: [UInt8]?, as identity: ResponseIdentity
  ) throws -> Bool {
    let isBodySaved: SQL =
      body.map { "(SELECT data FROM body WHERE key = response.key) = \($0)" } ?? "1"
    let updated = try db.run(
      """
      UPDATE response SET
        \(Self.confirmation(by: record)),
        status = \(record.status),
        content_type = \(record.contentType),
        distrusts_etag = \(record.distrustsETag),
        final_url = \(record.finalURLChecksum),
        downloaded_at = \(record.downloadedAt)
      WHERE name = \(identity.name) AND role = \(identity.role.rawValue) AND url = \(identity.url)
        AND checksum = \(record.checksum) AND NOT \(isLater(than: record))
        AND \(isBodySaved)
      """)
    return updated > 0
  }

  private static func confirmation(by record: ResponseRecord) -> SQL {
    """
    validated_at = \(record.validatedAt),
    used_at = \(record.validatedAt),
    expires_at = \(record.expiresAt),
    etag = \(record.etag),
    last_modified = \(record.lastModified),
    lifetime = \(record.declaredLifetime),
    fresh_until = \(record.freshUntil),
    head = \(record.head),
    fetch_number = \(record.fetchNumber.value)
    """
  }

  private func insertIfNew(_ record: ResponseRecord, hasBody: Bool, as identity: ResponseIdentity)
    throws -> Bool
  {
    let inserted = try db.run(
      """
      INSERT OR IGNORE INTO response (
        name, source,
        role, url, status,
        content_type, etag, last_modified,
        distrusts_etag, final_url, size,
        checksum, lifetime, fresh_until,
        downloaded_at, validated_at, expires_at,
        used_at, head, fetch_number,
        has_body
      ) VALUES (
        \(identity.name), \(identity.source),
        \(identity.role.rawValue), \(identity.url), \(record.status),
        \(record.contentType), \(record.etag), \(record.lastModified),
        \(record.distrustsETag), \(record.finalURLChecksum), \(record.size),
        \(record.checksum), \(record.declaredLifetime), \(record.freshUntil),
        \(record.downloadedAt), \(record.validatedAt), \(record.expiresAt),
        \(record.validatedAt), \(record.head), \(record.fetchNumber.value),
        \(hasBody)
      )
      """)
    return inserted > 0
  }
}

extension ResponseRecord {
  static let columns: SQL = """
    downloaded_at, expires_at, key, status, content_type, etag, last_modified, distrusts_etag,
    final_url, size, checksum, lifetime, fresh_until, validated_at, head, fetch_number, has_body
    """

  init(_ row: Row) throws {
    self.init(downloadedAt: try row["downloaded_at"], expiresAt: try row["expires_at"])
    key = try row["key"]
    status = try row["status"]
    contentType = try row["content_type"]
    etag = try row["etag"]
    lastModified = try row["last_modified"]
    distrustsETag = try row["distrusts_etag"]
    finalURLChecksum = try row["final_url"]
    hasBody = try row["has_body"]
    size = try row["size"]
    checksum = try row["checksum"]
    declaredLifetime = try row["lifetime"]
    freshUntil = try row["fresh_until"]
    validatedAt = try row["validated_at"]
    head = try row["head"]
    fetchNumber = FetchNumber(stored: try row["fetch_number"])
  }
}
