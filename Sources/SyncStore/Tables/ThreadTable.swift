import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The threads of entries, by the entries' keys.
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
    /// The source's checksum of what the story said of them. Nil if they are to be loaded again.
    package let outline: Int?
    package let fetchNumber: FetchNumber

    package init(
      checksum: Int, isTruncated: Bool, hasHoles: Bool, storyCommentCount: Int?,
      outline: Int?, fetchNumber: FetchNumber
    ) {
      self.checksum = checksum
      self.isTruncated = isTruncated
      self.hasHoles = hasHoles
      self.storyCommentCount = storyCommentCount
      self.outline = outline
      self.fetchNumber = fetchNumber
    }
  }

  let db: Connection

  package func summary(of entry: Int, at now: Date) throws -> Summary? {
    let sql: SQL = """
      SELECT checksum, truncated, has_holes, story_comment_count, outline, fetch_number FROM thread
      WHERE entry = \(entry) AND expires_at > \(now)
      """
    return try db.first(sql) { row in
      Summary(
        checksum: try row["checksum"],
        isTruncated: try row["truncated"],
        hasHoles: try row["has_holes"],
        storyCommentCount: try row["story_comment_count"],
        outline: try row["outline"],
        fetchNumber: FetchNumber(stored: try row["fetch_number"]))
    }
  }

  package func setSummary(_ summary: Summary, of entry: Int, lifetime: Lifetime) throws {
    try db.run(
      """
      INSERT INTO thread (
        entry, checksum, truncated,
        has_holes, story_comment_count, fetch_number,
        outline, refreshed_at, expires_at
      ) VALUES (
        \(entry), \(summary.checksum), \(summary.isTruncated),
        \(summary.hasHoles), \(summary.storyCommentCount), \(summary.fetchNumber.value),
        \(summary.outline), \(lifetime.refreshedAt), \(lifetime.expiresAt)
      ) ON CONFLICT (entry) DO UPDATE SET
        checksum = excluded.checksum,
        truncated = excluded.truncated,
        has_holes = excluded.has_holes,
        story_comment_count = excluded.story_comment_count,
        fetch_number = excluded.fetch_number,
        outline = excluded.outline,
        refreshed_at = excluded.refreshed_at,
        expires_at = excluded.expires_at
      """)
  }

  /// By their entries' ids, the outlines of a source's threads that were loaded whole after one
  /// time, and last beyond another.
  package func outlines(
    of source: String, loadedAfter time: Date, lastingBeyond expiry: Date
  ) throws -> [String: Int] {
    let sql: SQL = """
      SELECT id, outline FROM thread CROSS JOIN entry_content ON key = entry
      WHERE source = \(source) AND outline NOTNULL
        AND thread.refreshed_at > \(time) AND thread.expires_at > \(expiry)
      """
    let pairs: [(String, Int)] = try db.rows(sql) { try ($0["id"], $0["outline"]) }
    return Dictionary(pairs) { first, _ in first }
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
    let threads = try db.ints("SELECT entry FROM thread WHERE entry IN \(entries)")
    guard !threads.isEmpty else { return }
    try CommentTable(db: db).deleteAll(on: threads)
    try db.run("DELETE FROM thread WHERE entry IN \(threads)")
  }
}
