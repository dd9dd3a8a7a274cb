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
    /// The source's own.
    package let note: String?
    package let fetchNumber: FetchNumber

    package init(
      checksum: Int, isTruncated: Bool, hasHoles: Bool, storyCommentCount: Int?,
      outline: Int?, note: String?, fetchNumber: FetchNumber
    ) {
      self.checksum = checksum
      self.isTruncated = isTruncated
      self.hasHoles = hasHoles
      self.storyCommentCount = storyCommentCount
      self.outline = outline
      self.note = note
      self.fetchNumber = fetchNumber
    }
  }

  let db: Connection

  package func summary(of entry: Int, at now: Date) throws -> Summary? {
    let sql: SQL =
      "SELECT \(Summary.columns) FROM thread WHERE entry = \(entry) AND expires_at > \(now)"
    return try db.first(sql, read: Summary.init)
  }

  /// By their entries' ids, those of a source's threads that were read whole after one time, and
  /// last beyond another.
  package func summaries(
    of source: String, readWholeAfter time: Date, lastingBeyond expiry: Date
  ) throws -> [String: Summary] {
    let sql: SQL = """
      SELECT id, \(Summary.columns) FROM thread CROSS JOIN entry_content ON key = entry
      WHERE source = \(source) AND read_whole_at > \(time) AND expires_at > \(expiry)
      """
    let pairs: [(String, Summary)] = try db.rows(sql) { try ($0["id"], Summary($0)) }
    return Dictionary(pairs) { first, _ in first }
  }

  /// A thread expires with its oldest comments, so only a whole reading renews it.
  package func setSummary(
    _ summary: Summary, of entry: Int, wasReadWhole: Bool, lifetime: Lifetime
  ) throws {
    try db.run(
      """
      INSERT INTO thread (
        entry, checksum, truncated,
        has_holes, story_comment_count, fetch_number,
        outline, note, refreshed_at,
        expires_at, read_whole_at
      ) VALUES (
        \(entry), \(summary.checksum), \(summary.isTruncated),
        \(summary.hasHoles), \(summary.storyCommentCount), \(summary.fetchNumber.value),
        \(summary.outline), \(summary.note), \(lifetime.refreshedAt),
        \(lifetime.expiresAt), \(wasReadWhole ? lifetime.refreshedAt : nil)
      ) ON CONFLICT (entry) DO UPDATE SET
        checksum = excluded.checksum,
        truncated = excluded.truncated,
        has_holes = excluded.has_holes,
        story_comment_count = excluded.story_comment_count,
        fetch_number = excluded.fetch_number,
        outline = excluded.outline,
        note = excluded.note,
        refreshed_at = excluded.refreshed_at,
        expires_at = CASE WHEN \(wasReadWhole) THEN excluded.expires_at ELSE expires_at END,
        read_whole_at = coalesce(excluded.read_whole_at, read_whole_at)
      """)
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

extension ThreadTable.Summary {
  fileprivate static let columns: SQL =
    "thread.checksum AS checksum, truncated, has_holes, story_comment_count, outline, note, fetch_number"

  fileprivate init(_ row: Row) throws {
    self.init(
      checksum: try row["checksum"],
      isTruncated: try row["truncated"],
      hasHoles: try row["has_holes"],
      storyCommentCount: try row["story_comment_count"],
      outline: try row["outline"],
      note: try row["note"],
      fetchNumber: FetchNumber(stored: try row["fetch_number"]))
  }
}
