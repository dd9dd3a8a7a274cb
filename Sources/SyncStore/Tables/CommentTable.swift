import SyncCache
import SyncCore
internal import SyncSQLite

/// The comments of the threads, by their entries' keys. It keeps the search index in step.
///
/// A comment keeps its slot for as long as it is stored, and a thread's order is a list of slots.
package struct CommentTable {
  package struct Slotted: Sendable, Equatable {
    package let slot: Int
    package let comment: Comment

    package init(slot: Int, comment: Comment) {
      self.slot = slot
      self.comment = comment
    }
  }

  let db: Connection

  /// In display order.
  package func comments(on entry: Int) throws -> [Slotted] {
    let sql: SQL = """
      SELECT slot, \(Comment.columns) FROM comment_place CROSS JOIN comment USING (entry, slot)
      WHERE entry = \(entry) ORDER BY position
      """
    return try db.rows(sql) { try Slotted(slot: $0["slot"], comment: Comment($0)) }
  }

  package func delete(_ comments: [Slotted], on entry: Int) throws {
    guard !comments.isEmpty else { return }
    let slots = comments.map(\.slot)
    try SearchIndex(db: db).remove(
      slots.map { SearchDocument.comment(inSlot: $0, on: entry) },
      size: comments.reduce(0) { $0 + $1.comment.storedSize })
    try db.run("DELETE FROM comment WHERE entry = \(entry) AND slot IN \(slots)")
  }

  package func insert(_ slotted: Slotted, on entry: Int) throws {
    let comment = slotted.comment
    try db.run(
      """
      INSERT INTO comment (
        entry, slot, depth,
        id, parent_id, removed,
        published_at, author, text,
        html
      ) VALUES (
        \(entry), \(slotted.slot), \(comment.depth),
        \(comment.id), \(comment.parentID), \(comment.isRemoved),
        \(comment.publishedAt), \(comment.author), \(comment.text),
        \(comment.html)
      )
      """)
    try SearchIndex(db: db).add(SearchDocument.comment(inSlot: slotted.slot, on: entry))
  }

  /// Takes all of a thread's comments, and rewrites their places from the first that differs.
  package func setOrder(_ comments: [Slotted], on entry: Int, replacing before: [Slotted]) throws {
    let unchangedCount = zip(comments, before).prefix { $0.slot == $1.slot }.count
    let slots = comments.dropFirst(unchangedCount).map(\.slot)
    try db.run("DELETE FROM comment_place WHERE entry = \(entry) AND position > \(unchangedCount)")
    try db.run(
      """
      INSERT INTO comment_place (entry, position, slot)
      SELECT \(entry), \(unchangedCount + 1) + key, value FROM json_each(\(SQL.array(slots)))
      """)
    let size = comments.reduce(0) { $0 + $1.comment.storedSize }
    try db.run("UPDATE entry_state SET thread_size = \(size) WHERE key = \(entry)")
  }

  func deleteAll(on entries: [Int]) throws {
    let sql: SQL = "SELECT entry, slot FROM comment_place WHERE entry IN \(entries)"
    let documents = try db.rows(sql) {
      try SearchDocument.comment(inSlot: $0["slot"], on: $0["entry"])
    }
    let size = try db.int("SELECT sum(thread_size) FROM entry_state WHERE key IN \(entries)")
    try SearchIndex(db: db).remove(documents, size: size ?? 0)
    try db.run("DELETE FROM comment_place WHERE entry IN \(entries)")
    try db.run("DELETE FROM comment WHERE entry IN \(entries)")
    try db.run("UPDATE entry_state SET thread_size = 0 WHERE key IN \(entries)")
  }
}
