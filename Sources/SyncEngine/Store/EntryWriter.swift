import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite
import SyncSources

/// The times that the origin's confirmation gives to what is stored.
package struct Lifetime: Sendable {
  package var refreshedAt: Date
  package var staleAt: Date
  package var expiresAt: Date

  package init(refreshedAt: Date, staleAt: Date, expiresAt: Date) {
    (self.refreshedAt, self.staleAt, self.expiresAt) = (
      refreshedAt, min(staleAt, expiresAt), expiresAt
    )
  }
}

/// What it takes to tell whether an entry has changed.
struct StoredEntry {
  let key: Int
  let checksum: Int?
  let id: String?

  init(_ row: Row) { (key, checksum, id) = (row.int(0) ?? 0, row.int(1), row.text(2)) }
}

/// Stores the entries of one source within one transaction, and then raises the revisions of the lists that changed.
struct EntryWriter {
  private let db: Connection
  private let source: String
  private let lifetime: Lifetime
  private var changedLists: Set<Int> = []
  /// The keys of the stored entries that the origin has confirmed.
  private var confirmed: [Int] = []

  init(_ db: Connection, source: String, lifetime: Lifetime) {
    (self.db, self.source, self.lifetime) = (db, source, lifetime)
  }

  /// Returns the entry's key. `likely` is a stored entry that may be this one, and then saves looking it up.
  mutating func save(_ draft: Draft, likely: StoredEntry? = nil) throws -> Int {
    let (entry, checksum) = (draft.entry, draft.entry.checksum)
    let sql = "SELECT key, checksum, id FROM entry WHERE source = ? AND id = ?"
    let stored =
      likely?.id == entry.id ? likely : try db.first(sql, source, entry.id, read: StoredEntry.init)
    let key = try stored?.key ?? insert(entry, checksum: checksum)
    if let stored {
      confirmed.append(key)
      if stored.checksum != checksum { try update(key, to: entry, checksum: checksum) }
    }
    if let thread = draft.thread { try save(thread, isFaulty: draft.isThreadFaulty, on: key) }
    return key
  }

  mutating func markChanged(list: Int) { changedLists.insert(list) }

  func finish() throws {
    for run in confirmed.runs {
      // Another list may rely on the later expiry.
      try db.run(
        """
        UPDATE entry SET refreshed_at = ?1, used_at = ?1, stale_at = ?2, expires_at = max(expires_at, ?3)
        WHERE key BETWEEN ?4 AND ?5
        """, lifetime.refreshedAt, lifetime.staleAt, lifetime.expiresAt, run.lowerBound,
        run.upperBound)
    }
    for list in changedLists { try db.raiseRevision(ofList: list) }
    try db.schedulePruning()
  }

  private func insert(_ entry: Entry, checksum: Int) throws -> Int {
    try db.run(
      """
      INSERT INTO entry (source, id, kind, checksum, first_seen_at, refreshed_at, used_at, stale_at, expires_at, score,
        comment_count, published_at, title, url, author, image_url, details, text, html)
      VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?5, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, source, entry.id, entry.kind.rawValue, checksum, lifetime.refreshedAt, lifetime.staleAt,
      lifetime.expiresAt,
      entry.score, entry.commentCount, entry.publishedAt, entry.title, entry.url, entry.author,
      entry.imageURL,
      entry.details, entry.text, entry.html)
    let key = db.lastInsertedKey
    try index(entry, as: key)
    return key
  }

  private mutating func update(_ key: Int, to entry: Entry, checksum: Int) throws {
    let old = try db.first("SELECT title, author, text FROM entry WHERE key = ?", key) {
      [$0.bytes(0), $0.bytes(1), $0.bytes(2)]
    }
    if let old, old != [entry.title, entry.author, entry.text].map({ $0.map { Array($0.utf8) } }) {
      let words = old.map { $0.map { String(utf8: $0) } }
      if words.contains(where: { $0 != nil }) {
        try db.run(
          "INSERT INTO entry_search (entry_search, rowid, title, author, text) VALUES ('delete', ?, ?, ?, ?)",
          key,
          words[0], words[1], words[2])
      }
      try index(entry, as: key)
    }
    try db.run(
      """
      UPDATE entry SET kind = ?, checksum = ?, score = ?, comment_count = ?, published_at = ?, title = ?, url = ?,
        author = ?, image_url = ?, details = ?, text = ?, html = ? WHERE key = ?
      """, entry.kind.rawValue, checksum, entry.score, entry.commentCount, entry.publishedAt,
      entry.title, entry.url,
      entry.author, entry.imageURL, entry.details, entry.text, entry.html, key)
    changedLists.formUnion(
      try db.rows("SELECT list FROM listing WHERE entry = ? AND position > 0", key) {
        $0.int(0) ?? 0
      })
  }

  /// This is done here and not by a trigger, which would make FTS5 flush its buffer for every row.
  private func index(_ entry: Entry, as key: Int) throws {
    guard entry.title ?? entry.author ?? entry.text != nil else { return }
    try db.run(
      "INSERT INTO entry_search (rowid, title, author, text) VALUES (?, ?, ?, ?)", key, entry.title,
      entry.author,
      entry.text)
  }

  private func save(_ thread: CommentThread, isFaulty: Bool, on key: Int) throws {
    let stored = try db.first(
      "SELECT checksum FROM thread WHERE entry = ? AND expires_at > ?", key, lifetime.refreshedAt
    ) { $0.int(0) }
    // A thread with holes replaces only another with holes, whose checksum is zero.
    if isFaulty, stored ?? 0 != 0 { return }
    var checksum = Checksum()
    for comment in thread.comments {
      for number in [comment.id, comment.depth, comment.isRemoved ? 1 : 0] { checksum.add(number) }
      for text in [comment.author, comment.html] { checksum.add(text) }
    }
    if stored != checksum.value {
      try db.run("DELETE FROM comment WHERE entry = ?", key)
      for (index, comment) in thread.comments.enumerated() {
        try db.run(
          "INSERT INTO comment VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", key, index + 1,
          comment.depth, comment.id,
          comment.parentID, comment.isRemoved, comment.publishedAt, comment.author, comment.text,
          comment.html)
      }
    }
    try db.run(
      """
      INSERT INTO thread VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT (entry) DO UPDATE SET truncated = ?2, checksum = ?3, refreshed_at = ?4, expires_at = ?5
      """, key, thread.isTruncated, isFaulty ? 0 : checksum.value, lifetime.refreshedAt,
      lifetime.expiresAt)
  }
}

extension Connection {
  /// The stored entries among `ids` that last beyond a time.
  func entries(_ ids: [String], of source: String, lastingBeyond time: Date) throws -> [String:
    Entry]
  {
    let sql = "SELECT \(Entry.columns) FROM entry WHERE source = ? AND id = ? AND expires_at > ?"
    return try ids.reduce(into: [:]) { found, id in
      found[id] = try first(sql, source, id, time) { Entry($0, source: source) }
    }
  }

  /// Revisions come from one counter, so that a list that is dropped and added again never repeats one.
  func raiseRevision(ofList key: Int) throws {
    try run("UPDATE setting SET value = value + 1 WHERE key = 'revision'")
    try run(
      "UPDATE list SET revision = (SELECT value FROM setting WHERE key = 'revision') WHERE key = ?",
      key)
  }
}
