import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite

/// What one pruning has removed.
package struct PruneReport: Sendable, Equatable, CustomStringConvertible {
  package var entries = 0
  package var responses = 0
  /// The lists that had to go for `max_size`.
  package var evictedLists: [String] = []

  package var description: String {
    let lists =
      evictedLists.isEmpty
      ? "" : ", and dropped \(evictedLists.joined(separator: ", ")) for limits.max_size"
    return
      "pruned \(entries.counting("entry", "entries")) and \(responses.counting("response"))\(lists)"
  }

  static let evictionMessage = "dropped to stay within limits.max_size"
}

extension Store {
  /// Applies the limits, and gives the freed room back to the disk. Unless `force` is set, this costs one small read
  /// when nothing has been added or has expired since the last time.
  ///
  /// Nothing is evicted on insert: that would give no hits at all when 1,001 URLs cycle through 1,000 places.
  @discardableResult
  package func prune(force: Bool = false) throws -> PruneReport {
    let now = clock.now
    guard try force || read({ try $0.setting("prune_at") { $0.date(0) } }) ?? now <= now else {
      return PruneReport()
    }
    let (report, limits) = try write(makesRoom: true) { db in
      let pruner = Pruner(db: db, limits: try db.limits() ?? Limits(), now: now)
      return (try pruner.run(), pruner.limits)
    }
    // Deleting only adds to the search index, until it is merged. On a full disk that has to wait.
    if try report.entries > max(1000, read { try $0.int("SELECT count(*) FROM entry") } / 2) {
      try? write { try $0.mergeSearchIndex() }
    }
    // Moving pages writes them to the WAL, so it is done in steps that fit into the ballast.
    while try read({ try $0.int("PRAGMA freelist_count") > 0 && $0.int("PRAGMA auto_vacuum") == 2 })
    {
      try write(makesRoom: true) { try $0.run("PRAGMA incremental_vacuum(32)") }
    }
    try shrinkLog(over: force || layout.bytes > limits.maxSize ? 10_000 : 1 << 20)
    return report
  }
}

/// One pass over the limits: age, then counts, then size.
private struct Pruner {
  let db: Connection
  let limits: Limits
  let now: Date

  private static let unlisted = "NOT EXISTS (SELECT 1 FROM listing WHERE listing.entry = entry.key)"

  func run() throws -> PruneReport {
    let before = try counts()
    var nextExpiry = try db.setting("expire_at") { $0.date(0) } ?? now
    if nextExpiry <= now || nextExpiry > now + .days(1) { nextExpiry = try removeExpired() }
    try db.dropOldAnswers(at: now)
    if before.responses > limits.maxResponses {
      try keep(limits.maxResponses, of: "response", where: "role = 'ordinary'")
    }
    if try before.entries - db.int("SELECT max(entry_count) FROM list") > limits.maxEntries {
      try keep(limits.maxEntries, of: "entry", where: Self.unlisted)
    }
    try db.run(
      "DELETE FROM response WHERE role = 'image' AND NOT EXISTS (SELECT 1 FROM entry WHERE image_url = response.url)"
    )
    let evicted = try fitSize()
    try db.set("prune_at", to: nextExpiry)
    let after = try counts()
    return PruneReport(
      entries: before.entries - after.entries, responses: before.responses - after.responses,
      evictedLists: evicted)
  }

  private func counts() throws -> (entries: Int, responses: Int) {
    (try db.int("SELECT count(*) FROM entry"), try db.int("SELECT count(*) FROM response"))
  }

  /// Returns a time before which nothing will expire, not even what is stored from now on.
  private func removeExpired() throws -> Date {
    for list in try db.rows(
      "SELECT key FROM list WHERE expires_at <= ?", now, read: { $0.int(0) ?? 0 })
    {
      try db.empty(list: list)
    }
    try db.run(
      "DELETE FROM listing WHERE position < 0 AND (SELECT expires_at FROM entry WHERE key = listing.entry) <= ?",
      now)
    try db.run("DELETE FROM entry WHERE expires_at <= ? AND \(Self.unlisted)", now)
    try db.run("DELETE FROM thread WHERE expires_at <= ?", now)
    try db.run("DELETE FROM response WHERE expires_at <= ?", now)
    // A pause outlives its end for a while, as the count of failures for the next one.
    try db.run("DELETE FROM pause WHERE until < ?", now - .days(2))
    try db.run("DELETE FROM quota WHERE resets_at < ?", now - .days(2))
    try db.run(
      "DELETE FROM activity WHERE hour != 0 AND hour NOT BETWEEN ?1 - 24 AND ?1",
      now.unixSeconds / 3600)
    let sql = """
      SELECT min(time) FROM (SELECT min(expires_at) AS time FROM entry UNION ALL SELECT min(expires_at) FROM response
        UNION ALL SELECT min(expires_at) FROM thread UNION ALL SELECT min(expires_at) FROM list WHERE entry_count > 0
        UNION ALL SELECT ? + min(max_age) FROM source)
      """
    let next = min(
      try db.first(sql, now) { $0.date(0) } ?? .distantFuture, now + min(limits.maxAge, .days(1)))
    try db.set("expire_at", to: next)
    return next
  }

  /// Deletes the least recently used rows beyond a count.
  private func keep(_ count: Int, of table: String, where condition: String) throws {
    try db.run(
      """
      DELETE FROM \(table) WHERE key IN (
        SELECT key FROM \(table) WHERE \(condition) ORDER BY used_at DESC, key DESC LIMIT -1 OFFSET ?)
      """, count)
  }

  /// Evicts images, then responses, then entries on no list, and last whole lists, the largest first, since one that can
  /// never fit must not take the others with it. Returns the names of those lists.
  private func fitSize() throws -> [String] {
    guard try isOverSize() else { return [] }
    try evict(from: "response", where: "role = 'image'")
    try evict(from: "response", where: "role = 'ordinary'")
    try evict(from: "entry", where: Self.unlisted)
    var evicted: [String] = []
    let lists = """
      SELECT key, name, source FROM list WHERE entry_count > 0 ORDER BY (
        SELECT total(200 + length(details) + coalesce(length(text), 0) + coalesce(length(html), 0)
          + 500 * (SELECT count(*) FROM comment WHERE entry = entry.key))
        FROM listing JOIN entry ON entry.key = listing.entry WHERE listing.list = list.key
      ) + (SELECT total(size) FROM response WHERE role = 'pinned' AND source = list.source) DESC
      """
    for (key, name, source) in try db.rows(
      lists, read: { ($0.int(0) ?? 0, $0.text(1) ?? "", $0.text(2)) })
    {
      guard try isOverSize() else { break }
      try db.empty(list: key)
      try db.run(
        "UPDATE list SET expires_at = ?, last_error = ? WHERE key = ?", now,
        PruneReport.evictionMessage, key)
      try db.run("DELETE FROM response WHERE role = 'pinned' AND source = ?", source)
      try evict(from: "entry", where: Self.unlisted)
      evicted.append(name)
    }
    return evicted
  }

  /// Deletes the least recently used rows, a few at first and then more at a time, until the file fits.
  private func evict(from table: String, where condition: String) throws {
    guard try isOverSize() else { return }
    var keys = try db.rows("SELECT key FROM \(table) WHERE \(condition) ORDER BY used_at, key DESC")
    { $0.int(0) }[...]
    var step = 1
    while !keys.isEmpty, try isOverSize() {
      for key in keys.prefix(step) { try db.run("DELETE FROM \(table) WHERE key = ?", key) }
      keys = keys.dropFirst(step)
      guard table == "entry" else { continue }
      // The search index only grows through deletions until it is merged, which is too slow to do for each row.
      try db.mergeSearchIndex()
      step = max(step * 2, keys.count / 16)
    }
  }

  /// A little is left for the WAL.
  private func isOverSize() throws -> Bool {
    try db.usedBytes() > limits.maxSize - min(limits.maxSize / 16, 65536)
  }
}

extension Connection {
  func mergeSearchIndex() throws {
    try run("INSERT INTO entry_search (entry_search) VALUES ('optimize')")
  }

  func usedBytes() throws -> Int {
    try (int("PRAGMA page_count") - int("PRAGMA freelist_count")) * int("PRAGMA page_size")
  }
}
