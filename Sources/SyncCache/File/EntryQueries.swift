import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  func entryDetail(_ key: EntryKey, at now: Date) throws -> EntryDetail? {
    let sql: SQL = """
      SELECT \(Entry.columns), key, stale_at, truncated,
        story_comment_count IS NOT comment_count AS is_thread_behind,
        min(entry.expires_at, coalesce(thread.expires_at, entry.expires_at)) AS valid_until
      FROM entry LEFT JOIN thread ON thread.entry = key AND thread.expires_at > \(now)
      WHERE source = \(key.source) AND id IN (\(key.id), \(RandomParts.hiding(inURL: key.id)))
        AND entry.expires_at > \(now)
      """
    return try snapshot {
      try first(sql) { row in
        var detail = EntryDetail(
          entry: try Entry(row),
          staleAt: try row["stale_at"],
          validUntil: try row["valid_until"])
        try addArticle(to: &detail)
        guard let isTruncated: Bool = try row["truncated"] else { return detail }
        let comments = try comments(onEntry: try row["key"])
        detail.thread = CommentThread(comments: comments, isTruncated: isTruncated)
        detail.isThreadBehind = try row["is_thread_behind"]
        return detail
      }
    }
  }

  func lastConfirmation(of key: EntryKey) throws -> Confirmation? {
    let sql: SQL = """
      SELECT refreshed_at, fetch_number FROM entry_content JOIN entry_times USING (key)
      WHERE source = \(key.source) AND id = \(key.id)
      """
    return try first(sql) { row in
      Confirmation(refreshedAt: try row["refreshed_at"], fetchNumber: try row["fetch_number"])
    }
  }

  func savedResponse(
    url: String, source: String?, isImage: Bool, at now: Date
  ) throws -> SavedResponse? {
    let sql: SQL = """
      SELECT status, content_type, data, validated_at FROM response JOIN body USING (key)
      WHERE key = (
        SELECT key FROM shown_responses
        WHERE url IN (\(url), \(RandomParts.hiding(inURL: url)))
          AND (\(source) IS NULL OR source = \(source))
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

  func hasImage(at url: String, at now: Date) throws -> Bool {
    try exists(
      "SELECT 1 FROM shown_responses WHERE url = \(url) AND role = 'image' AND expires_at > \(now)")
  }

  private func comments(onEntry entry: Int) throws -> [Comment] {
    let sql: SQL = """
      SELECT \(Comment.columns) FROM comment_place CROSS JOIN comment USING (entry, slot)
      WHERE entry = \(entry) ORDER BY position
      """
    return try rows(sql, read: Comment.init)
  }

  private func addArticle(to detail: inout EntryDetail) throws {
    guard let url = detail.entry.url else { return }
    detail.article = try first(
      "SELECT \(Article.columns) FROM article WHERE url = \(url)", read: Article.init)
    guard detail.article == nil else { return }
    detail.articleError = try text(
      "SELECT error FROM failed_download WHERE url = \(url) AND kind = 'article'")
  }
}
