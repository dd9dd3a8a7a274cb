import FoundationEssentials
import SyncCore
import SyncSQLite

extension Entry {
  /// The columns that `init(_:source:)` reads. A query's own columns follow, from index 14.
  package static let columns = """
    entry.id, entry.kind, entry.first_seen_at, entry.refreshed_at, entry.score, entry.comment_count,
    entry.published_at, entry.title, entry.url, entry.author, entry.image_url, entry.details, entry.text, entry.html
    """

  package init(_ row: Row, source: String) {
    self.init(
      source: source, id: row.text(0) ?? "", kind: Kind(rawValue: row.text(1) ?? ""),
      firstSeenAt: row.date(2) ?? .distantPast, refreshedAt: row.date(3) ?? .distantPast)
    score = row.int(4)
    commentCount = row.int(5)
    publishedAt = row.date(6)
    title = row.text(7)
    url = row.text(8)
    author = row.text(9)
    imageURL = row.text(10)
    details = row.text(11) ?? "{}"
    text = row.text(12)
    html = row.text(13)
  }

  /// Changes with the content, and not with the times of storing.
  package var checksum: Int {
    var sum = Checksum(kind.rawValue)
    sum.add(title)
    sum.add(url)
    sum.add(author)
    sum.add(imageURL)
    sum.add(details)
    sum.add(text)
    sum.add(html)
    sum.add(score)
    sum.add(commentCount)
    sum.add(publishedAt?.unixSeconds)
    return sum.value
  }
}

extension Connection {
  private static let searchWordLimit = 64

  func entryDetail(source: String, id: String, at now: Date) throws -> EntryDetail? {
    let sql = """
      SELECT \(Entry.columns), key, stale_at, min(entry.expires_at, coalesce(thread.expires_at, entry.expires_at)),
        truncated
      FROM entry LEFT JOIN thread ON thread.entry = key AND thread.expires_at > ?3
      WHERE source = ?1 AND id = ?2 AND entry.expires_at > ?3
      """
    return try snapshot {
      try first(sql, source, id, now) { row in
        let thread = try row.int(17).map {
          CommentThread(comments: try comments(on: row.int(14)), isTruncated: $0 != 0)
        }
        return EntryDetail(
          entry: Entry(row, source: source), thread: thread, staleAt: row.date(15) ?? now,
          validUntil: row.date(16) ?? now)
      }
    }
  }

  /// Each word becomes a quoted string, in which FTS5 sees no syntax.
  func search(_ text: String, limit: Int, at now: Date) throws -> [Entry] {
    let words = text.unicodeScalars.split {
      $0.value <= 32 || $0 == "\"" || $0.properties.isWhitespace
    }
    let query = words.map(String.init).unique().prefix(Self.searchWordLimit).map { "\"\($0)\"" }
      .joined(separator: " ")
    guard !query.isEmpty else { return [] }
    // The index ranks by itself, so only the entries that are returned are read.
    let sql = """
      SELECT \(Entry.columns), entry.source FROM entry_search CROSS JOIN entry ON key = entry_search.rowid
      WHERE entry_search MATCH ? AND rank MATCH 'bm25(8, 4, 1)' AND expires_at > ? ORDER BY rank LIMIT ?
      """
    return try rows(sql, query, now, max(0, limit)) { Entry($0, source: $0.text(14) ?? "") }
  }

  func savedResponse(url: String, source: String?, isImage: Bool, at now: Date) throws
    -> SavedResponse?
  {
    let sql = """
      SELECT status, content_type, validated_at, data FROM response JOIN body USING (key)
      WHERE key = (
        SELECT key FROM response WHERE url = ?1 AND (?2 IS NULL OR source = ?2) AND (role = 'image') = ?3
          AND expires_at > ?4 ORDER BY status BETWEEN 300 AND 399, validated_at DESC, key DESC LIMIT 1)
      """
    return try first(sql, url, source, isImage, now) { row in
      SavedResponse(
        url: url, status: row.int(0) ?? 0, contentType: row.text(1), body: Data(row.bytes(3) ?? []),
        validatedAt: row.date(2) ?? now)
    }
  }

  private func comments(on entry: Int?) throws -> [Comment] {
    let sql = """
      SELECT id, parent_id, depth, removed, author, text, html, published_at FROM comment
      WHERE entry = ? ORDER BY position
      """
    return try rows(sql, entry) { row in
      var comment = Comment(id: row.int(0) ?? 0, parentID: row.int(1) ?? 0, depth: row.int(2) ?? 0)
      comment.isRemoved = row.bool(3)
      (comment.author, comment.text, comment.html) = (row.text(4), row.text(5), row.text(6))
      comment.publishedAt = row.date(7)
      return comment
    }
  }
}
