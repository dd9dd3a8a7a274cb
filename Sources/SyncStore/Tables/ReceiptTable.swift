import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The lists' receipts. One holds only while its list shows what those responses gave, so whatever
/// else changes a list or its entries has to delete it.
package struct ReceiptTable {
  let db: Connection

  /// Nil also if another release has made it, whose decoders may have read the bodies differently.
  package func receipt(of list: Int, at now: Date) throws -> Receipt? {
    let head: SQL =
      "SELECT 1 FROM receipt WHERE list = \(list) AND version = \(productVersion)"
    return try db.first(head) { _ in
      var receipt = Receipt()
      let lines: SQL = """
        SELECT name, downloaded_at, content_type, etag, last_modified, distrusts_etag, final_url,
          checksum, lifetime, fresh_until, head
        FROM receipt_line WHERE list = \(list)
        """
      try db.forEachRow(lines) { line in
        let name: String = try line["name"]
        receipt.lines[name] = try Self.record(from: line, at: now)
        receipt.savedRecords[name] = try ResponseTable(db: db).record(named: name, at: now)
        return true
      }
      return receipt
    }
  }

  package func hasReceipt(_ list: Int) throws -> Bool {
    try db.exists("SELECT 1 FROM receipt WHERE list = \(list)")
  }

  /// Writes only what differs from the list's present receipt.
  package func save(_ receipt: Receipt, of list: Int) throws {
    try db.run(
      """
      INSERT INTO receipt (list, version)
      VALUES (\(list), \(productVersion))
      ON CONFLICT (list) DO UPDATE SET version = excluded.version
      """)
    let names = try db.texts("SELECT name FROM receipt_line WHERE list = \(list)")
    for name in names where receipt.lines[name] == nil {
      try db.run("DELETE FROM receipt_line WHERE list = \(list) AND name = \(name)")
    }
    try saveLines(of: receipt, of: list)
  }

  /// Brings some lines up to date, and leaves the others.
  package func saveLines(of receipt: Receipt, of list: Int) throws {
    for (name, record) in receipt.lines {
      let freshUntil = record.declaredLifetime > 0 ? record.freshUntil.unixSeconds : 0
      let columns: SQL = """
        content_type, etag, last_modified,
        distrusts_etag, final_url, checksum,
        lifetime, fresh_until, downloaded_at,
        head
        """
      let values: SQL = """
        \(record.contentType), \(record.etag), \(record.lastModified),
        \(record.distrustsETag), \(record.finalURLChecksum), \(record.checksum),
        \(record.declaredLifetime), \(freshUntil), \(record.downloadedAt),
        \(record.head)
        """
      let isAsSaved = try db.exists(
        """
        SELECT 1 FROM receipt_line
        WHERE list = \(list) AND name = \(name) AND (\(columns)) IS (\(values))
        """)
      if isAsSaved { continue }
      try db.run(
        "REPLACE INTO receipt_line (list, name, \(columns)) VALUES (\(list), \(name), \(values))")
    }
  }

  package func delete(of list: Int) throws {
    try db.run("DELETE FROM receipt WHERE list = \(list)")
  }

  /// Deletes those that have a line for a URL, and returns their number.
  package func deleteAll(cacheKey: String) throws -> Int {
    let namePart = ResponseIdentity.namePart(cacheKey: cacheKey)
    return try db.run(
      """
      DELETE FROM receipt WHERE list IN (
        SELECT list FROM receipt_line WHERE instr(name, \(namePart)))
      """)
  }

  private static func record(from line: Row, at now: Date) throws -> ResponseRecord {
    var record = ResponseRecord(downloadedAt: try line["downloaded_at"], expiresAt: now)
    record.contentType = try line["content_type"]
    record.etag = try line["etag"]
    record.lastModified = try line["last_modified"]
    record.distrustsETag = try line["distrusts_etag"]
    record.finalURLChecksum = try line["final_url"]
    record.checksum = try line["checksum"]
    record.declaredLifetime = try line["lifetime"]
    record.freshUntil = try line["fresh_until"]
    record.head = try line["head"]
    return record
  }
}
