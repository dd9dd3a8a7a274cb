import FoundationEssentials
import SyncCore
import SyncSQLite

/// What the worker remembers of a list between refreshes.
struct ListState {
  let key: Int
  let revision: Int
  let entryCount: Int
  let expiresAt: Date?
  /// Nil if the list's definition has changed since the last attempt.
  let attemptedAt: Date?
  let failures: Int
  let depth: Int?
  let pagedAt: Date?
  let thoroughAt: Date?
  let memo: String?
  let cursor: String?

  /// Whether the stored list can be extended or reordered, rather than having to be loaded anew.
  func isUsable(at now: Date) -> Bool { thoroughAt != nil && expiresAt ?? now > now }

  /// The pages of a scheduled refresh: those loaded, if a reader has paged lately.
  func pages(configured: Int, at now: Date) -> Int {
    guard let depth, let pagedAt, now.since(pagedAt) < Schedule.pagingMemory else {
      return configured
    }
    return max(depth, configured)
  }
}

extension Connection {
  func state(ofList name: String) throws -> ListState {
    let sql = """
      SELECT key, revision, entry_count, expires_at, attempted_at, failures, depth, paged_at, thorough_at, memo, cursor
      FROM list WHERE name = ?
      """
    let state = try first(sql, name) { row in
      ListState(
        key: row.int(0) ?? 0, revision: row.int(1) ?? 0, entryCount: row.int(2) ?? 0,
        expiresAt: row.date(3),
        attemptedAt: row.date(4), failures: row.int(5) ?? 0, depth: row.int(6),
        pagedAt: row.date(7),
        thoroughAt: row.date(8), memo: row.text(9), cursor: row.text(10))
    }
    guard let state else { throw Failure(.missing, "the cache has no list \(name.quoted)") }
    return state
  }

  func dueTimes() throws -> [(list: String, dueAt: Date)] {
    try rows("SELECT name, due_at FROM list WHERE due_at NOTNULL ORDER BY rank") {
      ($0.text(0) ?? "", $0.date(1) ?? .distantPast)
    }
  }

  func lists(holding id: String, of source: String) throws -> [String] {
    let sql = """
      SELECT name FROM entry JOIN listing ON listing.entry = entry.key JOIN list ON list.key = listing.list
      WHERE entry.source = ? AND id = ? AND due_at NOTNULL
      """
    return try rows(sql, source, id) { $0.text(0) ?? "" }
  }

  /// Notes an attempt. An error changes nothing else about the list.
  func recordAttempt(onList key: Int, at time: Date, next: Date, failures: Int, error: String?)
    throws
  {
    try run(
      "UPDATE list SET attempted_at = ?, due_at = ?, failures = ?, last_error = ? WHERE key = ?",
      time, next, failures,
      error, key)
  }
}
