import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The comments of entries, by the entries' keys.
package struct ThreadTable {
  /// What is stored of a thread as a whole.
  package struct Summary: Sendable {
    /// Of the comments.
    package let checksum: Int
    package let isTruncated: Bool
    /// Some comments failed to load.
    package let hasHoles: Bool
    /// What the story said when these comments were loaded.
    package let storyCommentCount: Int?
    package let fetchNumber: FetchNumber

    package init(
      checksum: Int, isTruncated: Bool, hasHoles: Bool, storyCommentCount: Int?,
      fetchNumber: FetchNumber
    ) {
      self.checksum = checksum
      self.isTruncated = isTruncated
      self.hasHoles = hasHoles
      self.storyCommentCount = storyCommentCount
      self.fetchNumber = fetchNumber
    }
  }

  let db: Connection

  package func summary(of entry: Int, at now: Date) throws -> Summary? {
    let sql: SQL = """
      SELECT checksum, truncated, has_holes, story_comment_count, fetch_number FROM thread
      WHERE entry = \(entry) AND expires_at > \(now)
      """
    return try db.first(sql) { row in
      Summary(
        checksum: try row["checksum"],
        isTruncated: try row["truncated"],
        hasHoles: try row["has_holes"],
        storyCommentCount: try row["story_comment_count"],
        fetchNumber: FetchNumber(stored: try row["fetch_number"]))
    }
  }

  package func setSummary(_ summary: Summary, of entry: Int, lifetime: Lifetime) throws {
    try db.run(
      """
      INSERT INTO thread (
        entry, checksum, truncated,
        has_holes, story_comment_count, fetch_number,
        refreshed_at, expires_at
      ) VALUES (
        \(entry), \(summary.checksum), \(summary.isTruncated),
        \(summary.hasHoles), \(summary.storyCommentCount), \(summary.fetchNumber.value),
        \(lifetime.refreshedAt), \(lifetime.expiresAt)
      ) ON CONFLICT (entry) DO UPDATE SET
        checksum = excluded.checksum,
        truncated = excluded.truncated,
        has_holes = excluded.has_holes,
        story_comment_count = excluded.story_comment_count,
        fetch_number = excluded.fetch_number,
        refreshed_at = excluded.refreshed_at,
        expires_at = excluded.expires_at
      """)
  }

  package func setComments(_ comments: [Comment], of entry: Int) throws {
    try db.run("DELETE FROM comment WHERE entry = \(entry)")
    for (index, comment) in comments.enumerated() {
      try db.run(
        """
        INSERT INTO comment (
          entry, position, depth,
          id, parent_id, removed,
          published_at, author, text,
          html
        ) VALUES (
          \(entry), \(index + 1), \(comment.depth),
          \(comment.id), \(comment.parentID), \(comment.isRemoved),
          \(comment.publishedAt), \(comment.author), \(comment.text),
          \(comment.html)
        )
        """)
    }
    let size = comments.reduce(0) { $0 + $1.storedSize }
    try db.run("UPDATE entry_state SET thread_size = \(size) WHERE key = \(entry)")
  }

  /// Marks a thread as truncated if its story now counts more comments than it did then.
  package func markIfOutgrown(entry: Int) throws {
    try db.run(
      """
      UPDATE thread SET truncated = 1
      WHERE entry = \(entry) AND NOT truncated AND coalesce(story_comment_count, 0) < (
        SELECT comment_count FROM entry WHERE key = thread.entry)
      """)
  }

  func delete(_ entries: [Int]) throws {
    try db.run("DELETE FROM thread WHERE entry IN \(entries)")
    try db.run("UPDATE entry_state SET thread_size = 0 WHERE key IN \(entries)")
  }
}
