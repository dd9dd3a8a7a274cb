import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite
import SyncSources

/// A decoded batch, and how it is to change its list.
package struct Publication: Sendable {
  package var batch: Batch
  package var purpose: PageRequest.Purpose
  package var lifetime: Lifetime

  package init(batch: Batch, purpose: PageRequest.Purpose, lifetime: Lifetime) {
    (self.batch, self.purpose, self.lifetime) = (batch, purpose, lifetime)
  }
}

extension Connection {
  private static let mergedListLength = 100

  /// Swaps a batch in. A list never outlives one of its entries, so expiry cannot make a hole in it.
  package func publish(_ publication: Publication, to list: ConfiguredList, schedule: Schedule)
    throws
  {
    let (batch, lifetime, state) = (
      publication.batch, publication.lifetime, try state(ofList: list.name)
    )
    var writer = EntryWriter(self, source: list.sourceName, lifetime: lifetime)
    let stored = try entries(onList: state.key)
    let before = stored.map(\.key)
    let isAppending = if case .append = publication.purpose { true } else { false }
    var keys = isAppending ? before : []
    var expiresAt = lifetime.expiresAt
    for (index, item) in batch.items.enumerated() {
      switch item {
      case .confirmed(let draft):
        keys.append(try writer.save(draft, likely: index < stored.count ? stored[index] : nil))
      case .earlier(let id):
        let sql = "SELECT key, expires_at FROM entry WHERE source = ? AND id = ? AND expires_at > ?"
        let reusable = schedule.earliestReusableExpiry(at: lifetime.refreshedAt)
        guard
          let kept = try first(
            sql, list.sourceName, id, reusable, read: { ($0.int(0) ?? 0, $0.date(1) ?? reusable) })
        else { continue }
        keys.append(kept.0)
        expiresAt = min(expiresAt, kept.1)
      }
    }
    if keys != before { keys = keys.unique() }
    try Batch.check(count: keys.count)
    if try order(keys, onList: state.key, replacing: before) || state.revision == 0 {
      writer.markChanged(list: state.key)
    }
    if !keys.starts(with: before) { try dropUnlistedBodies(of: list.sourceName) }
    if let attachments = batch.attachments {
      try run("DELETE FROM listing WHERE list = ? AND position < 0", state.key)
      for (index, entry) in attachments.enumerated() {
        try run(
          "INSERT INTO listing VALUES (?, ?, ?)", state.key, -1 - index,
          try writer.save(Draft(entry)))
      }
    }

    switch publication.purpose {
    case .replace(let pages):
      try run(
        "UPDATE list SET refreshed_at = ?1, stale_at = ?2, expires_at = ?3, depth = ?4 WHERE key = ?5",
        lifetime.refreshedAt, lifetime.staleAt, expiresAt, pages, state.key)
    case .append:
      try run(
        "UPDATE list SET depth = depth + 1, paged_at = ? WHERE key = ?", lifetime.refreshedAt,
        state.key)
    case .reorder(_, let pages):
      try run("UPDATE list SET depth = ? WHERE key = ?", pages, state.key)
    }
    try run(
      """
      UPDATE list SET expires_at = min(expires_at, ?1), has_more = ?2 NOTNULL, cursor = ?2, title = coalesce(?3, title),
        memo = coalesce(?4, memo) WHERE key = ?5
      """, expiresAt, batch.cursor, batch.title, batch.memo, state.key)
    try writer.finish()
  }

  /// Rebuilds a list of the newest entries of others. A member that has failed for long is left out.
  func merge(_ list: ConfiguredList, schedule: Schedule, at now: Date) throws {
    let state = try state(ofList: list.name)
    let members = try (list.memberNames ?? []).compactMap { name in
      try first(
        "SELECT key, refreshed_at, stale_at, expires_at, last_error FROM list WHERE name = ?", name
      ) {
        (
          key: $0.int(0) ?? 0, refreshedAt: $0.date(1), staleAt: $0.date(2),
          expiresAt: $0.date(3) ?? now,
          error: $0.text(4)
        )
      }
    }
    let error = members.allSatisfy { $0.error != nil } ? members.first?.error : nil
    try run(
      "UPDATE list SET last_error = ?1, attempted_at = ?2 WHERE key = ?3", error, now, state.key)
    guard let latest = members.map(\.expiresAt).max(), latest > now else { return }
    let usable = members.filter { $0.expiresAt > max(now, latest - schedule.maxAge / 2) }
    let sql = """
      SELECT entry.key, coalesce(published_at, first_seen_at) FROM listing JOIN entry ON entry.key = listing.entry
      WHERE list = ? AND position > 0 ORDER BY position
      """
    let candidates = try usable.flatMap {
      try rows(sql, $0.key) { (key: $0.int(0) ?? 0, time: $0.int(1) ?? 0) }
    }
    let keys = Array(
      candidates.sorted { $0.time > $1.time }.map(\.key).unique().prefix(Self.mergedListLength))
    if try order(keys, onList: state.key, replacing: entries(onList: state.key).map(\.key))
      || state.revision == 0
    {
      try raiseRevision(ofList: state.key)
    }
    try run(
      "UPDATE list SET refreshed_at = ?, stale_at = ?, expires_at = ? WHERE key = ?",
      usable.compactMap(\.refreshedAt).max(),
      usable.compactMap(\.staleAt).max(), usable.map(\.expiresAt).min(), state.key)
    try schedulePruning()
  }

  /// Whether a merged list is behind its members, as after a kill between their commit and its own.
  func needsMerging(_ list: ConfiguredList) throws -> Bool {
    let sql = """
      SELECT count(*) FROM list AS merged JOIN list AS member USING (source)
      WHERE merged.name = ? AND member.attempted_at > coalesce(merged.attempted_at, 0)
      """
    return try int(sql, list.name) > 0
  }

  /// The first success under other headers replaces all that the source stored under the old ones.
  func switchAccount(of source: ConfiguredSource, keeping list: String?) throws {
    let account = try digest(source.account)
    if try isSwitchingAccount(source) {
      for other in source.lists where other.name != list { try clear(list: other.name) }
      if let list { try empty(list: try state(ofList: list).key) }
      try run("DELETE FROM entry WHERE source = ?", source.name)
      try run("DELETE FROM response WHERE source = ? AND account IS NOT ?", source.name, account)
    }
    try run(
      "UPDATE source SET account = ?1 WHERE name = ?2 AND account IS NOT ?1", account, source.name)
  }

  func isSwitchingAccount(_ source: ConfiguredSource) throws -> Bool {
    try int(
      "SELECT account != ? FROM source WHERE name = ?", try digest(source.account), source.name)
      == 1
  }

  func entries(onList key: Int) throws -> [StoredEntry] {
    let sql = """
      SELECT key, checksum, id FROM listing JOIN entry ON entry.key = listing.entry
      WHERE list = ? AND position > 0 ORDER BY position
      """
    var entries: [StoredEntry] = []
    try forEachRow(sql, key) { entries.append(StoredEntry($0)) }
    return entries
  }

  /// Rewrites the positions from the first that differs. Returns false if none does.
  private func order(_ keys: [Int], onList list: Int, replacing before: [Int]) throws -> Bool {
    guard keys != before else { return false }
    let same = zip(keys, before).prefix { $0 == $1 }.count
    try run("DELETE FROM listing WHERE list = ? AND position > ?", list, same)
    for index in same..<keys.count {
      try run("INSERT INTO listing VALUES (?, ?, ?)", list, index + 1, keys[index])
    }
    try run("UPDATE list SET entry_count = ? WHERE key = ?", keys.count, list)
    return true
  }

  /// Pinned bodies escape `max_responses`, so they must go with their entries.
  private func dropUnlistedBodies(of source: String) throws {
    try run(
      """
      DELETE FROM response WHERE name > ?1 || '/' AND name < ?1 || '0' AND role = 'pinned' AND url NOT IN (
        SELECT url FROM entry JOIN listing ON listing.entry = entry.key WHERE source = ?1 AND url NOTNULL)
      """, source)
  }
}
