import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

// What entries point to: their pages and their images.
extension ListingTable {
  package struct Links: Sendable {
    package let source: String
    package let kind: Entry.Kind
    package let url: String?
    package let imageURL: String?
    /// Of the entry's content.
    package let checksum: Int
    /// The name of a fetched list that has the entry, or had it last.
    package let holder: String?
  }

  /// Those of a list's first entries, in their order. With no limit, its attachments come last.
  /// A list that has expired has none.
  package func links(on name: String, limit: Int? = nil, at now: Date) throws -> [Links] {
    let list: SQL = "(SELECT key FROM list WHERE name = \(name) AND expires_at > \(now))"
    let ofEntries: SQL = """
      SELECT \(Links.columns) FROM ordered_listing
        CROSS JOIN entry_content AS entry ON entry.key = ordered_listing.entry
      WHERE list = \(list) ORDER BY last_position, slot LIMIT \(limit ?? -1)
      """
    let ofAttachments: SQL = """
      SELECT \(Links.columns) FROM listing
        CROSS JOIN entry_content AS entry ON entry.key = listing.entry
      WHERE list = \(list) AND slot < 0 ORDER BY slot
      """
    let queries = limit == nil ? [ofEntries, ofAttachments] : [ofEntries]
    return try queries.flatMap { try db.rows($0, read: Links.init) }
  }

  /// Nil if the entry is unknown or has expired.
  package func links(ofEntry id: String, of source: String, at now: Date) throws -> Links? {
    let sql: SQL = """
      SELECT \(Links.columns) FROM entry_content AS entry
      WHERE source = \(source) AND id IN \([id, RandomParts.hiding(inURL: id)])
        AND (SELECT expires_at FROM entry AS shown WHERE shown.key = entry.key) > \(now)
      """
    return try db.first(sql, read: Links.init)
  }

  /// The names of the filters that show an entry.
  package func filters(showing id: String, of source: String) throws -> [String] {
    try db.texts(
      """
      SELECT name FROM entry_content AS entry
        JOIN listing ON listing.entry = entry.key
        JOIN list ON list.key = listing.list
      WHERE entry.source = \(source) AND id = \(id) AND due_at ISNULL
      """)
  }

  package func hasEntry(withImage url: String) throws -> Bool {
    try db.exists(
      "SELECT 1 FROM entry JOIN listing ON listing.entry = entry.key WHERE image_url = \(url)")
  }
}

extension ListingTable.Links {
  fileprivate static let columns: SQL = """
    entry.source AS source, kind, url, image_url, checksum, coalesce(
      (SELECT holder.name FROM listing AS holding
        JOIN shown_lists AS holder ON holder.key = holding.list
        WHERE holding.entry = entry.key AND holder.due_at NOTNULL),
      (SELECT holder.name FROM entry_state AS state JOIN shown_lists AS holder ON holder.key = home
        WHERE state.key = entry.key)) AS holder
    """

  fileprivate init(_ row: Row) throws {
    try self.init(
      source: row["source"], kind: Entry.Kind(rawValue: row["kind"]), url: row["url"],
      imageURL: row["image_url"], checksum: row["checksum"], holder: row["holder"])
  }
}
