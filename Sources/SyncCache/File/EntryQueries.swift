import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  private static let searchWordLimit = 64

  func entryDetail(_ key: EntryKey, at now: Date) throws -> EntryDetail? {
    let sql: SQL = """
      SELECT \(Entry.columns), key, stale_at, truncated,
        min(entry.expires_at, coalesce(thread.expires_at, entry.expires_at)) AS valid_until
      FROM entry LEFT JOIN thread ON thread.entry = key AND thread.expires_at > \(now)
      WHERE source = \(key.source) AND id = \(key.id) AND entry.expires_at > \(now)
      """
    return try snapshot {
      try first(sql) { row in
        var detail = EntryDetail(
          entry: try Entry(row),
          staleAt: try row["stale_at"],
          validUntil: try row["valid_until"])
        guard let isTruncated: Bool = try row["truncated"] else { return detail }
        let comments = try comments(onEntry: try row["key"])
        detail.thread = CommentThread(comments: comments, isTruncated: isTruncated)
        detail.isThreadBehind = try isThreadBehind(key)
        return detail
      }
    }
  }

  func lastConfirmation(of key: EntryKey) throws -> Confirmation? {
    let columns: SQL =
      try isFormat2OrLater
      ? "refreshed_at, fetch_number FROM entry_states"
      : "refreshed_at, NULL AS fetch_number FROM entry"
    return try first("SELECT \(columns) WHERE source = \(key.source) AND id = \(key.id)") { row in
      Confirmation(refreshedAt: try row["refreshed_at"], fetchNumber: try row["fetch_number"])
    }
  }

  func search(_ text: String, limit: Int, at now: Date) throws -> [Entry] {
    guard let query = Self.searchQuery(for: text) else { return [] }
    // The index ranks by itself, so only the entries that are returned are read. The weights are
    // those of the title, the author and the text.
    let sql: SQL = """
      SELECT \(Entry.columns)
      FROM entry_search CROSS JOIN entry ON key = entry_search.rowid
      WHERE entry_search MATCH \(query) AND rank MATCH 'bm25(8, 4, 1)' AND expires_at > \(now)
      ORDER BY rank LIMIT \(max(0, limit))
      """
    return try rows(sql, read: Entry.init)
  }

  func savedResponse(
    url: String, source: String?, isImage: Bool, at now: Date
  ) throws -> SavedResponse? {
    let sql: SQL = """
      SELECT status, content_type, data, validated_at FROM response JOIN body USING (key)
      WHERE key = (
        SELECT key FROM response
        WHERE url = \(url) AND (\(source) IS NULL OR source = \(source))
          AND (role = 'image') = \(isImage) AND expires_at > \(now)
        ORDER BY status BETWEEN 300 AND 399, validated_at DESC, key DESC LIMIT 1)
      """
    return try first(sql) { row in
      SavedResponse(
        url: url,
        status: try row["status"],
        contentType: try row["content_type"],
        body: Data(try row["data"] as [UInt8]),
        validatedAt: try row["validated_at"])
    }
  }

  private func isThreadBehind(_ key: EntryKey) throws -> Bool {
    guard try isFormat2OrLater else { return false }
    return try exists(
      """
      SELECT 1 FROM entry_states
      WHERE source = \(key.source) AND id = \(key.id) AND thread_is_behind
      """)
  }

  private func comments(onEntry entry: Int) throws -> [Comment] {
    let sql: SQL = """
      SELECT id, parent_id, depth, removed, author, text, html, published_at FROM comment
      WHERE entry = \(entry) ORDER BY position
      """
    return try rows(sql) { row in
      var comment = try Comment(id: row["id"], parentID: row["parent_id"], depth: row["depth"])
      comment.isRemoved = try row["removed"]
      comment.author = try row["author"]
      comment.text = try row["text"]
      comment.html = try row["html"]
      comment.publishedAt = try row["published_at"]
      return comment
    }
  }

  /// Each word becomes a quoted string, in which FTS5 sees no syntax.
  package static func searchQuery(for text: String) -> String? {
    let words = text.unicodeScalars.split { scalar in
      scalar <= " " || scalar == "\"" || scalar.properties.isWhitespace
    }
    let terms = words.map(String.init).unique().prefix(searchWordLimit)
    return terms.map { "\"\($0)\"" }.joined(separator: " ").nonEmpty
  }
}
