import FoundationEssentials
import Glibc
import SyncCache
import SyncCore
import SyncSQLite

// Brings the database in line with a config: which lists there are, and on what terms.
extension Connection {
  /// A run from the wrong folder must not prune the lists that cron keeps.
  package func checkOwner(_ config: Config, database: String) throws {
    guard let owner = try setting("config", read: { $0.text(0) }),
      Path.exists(owner) || errno == EACCES,
      config.path == nil || Path.identity(owner) != config.path.flatMap(Path.identity)
    else { return }
    throw Failure(
      .usage,
      """
      \(database) is filled by \(owner), but this run uses \(config.path ?? "no config file"); \
      pass that config or another --database, or release the cache with `syncworker clear`
      """)
  }

  package func adoptLimits(of config: Config, at now: Date) throws {
    try save(config.limits)
    for source in config.sources {
      try limitLifetimes(of: source.name, to: source.schedule.maxAge, at: now)
    }
  }

  /// Writes nothing if the config is as it was.
  package func adopt(_ config: Config, at now: Date) throws {
    try set("config", to: config.path)
    if try limits() != config.limits { try save(config.limits) }
    var rank = 0
    for source in config.sources {
      try adopt(source, at: now)
      let isBlocked = try obstacle(to: source) != nil
      // Lists mostly share a definition, and a digest is not free.
      var digests: [String: String] = [:]
      for list in source.lists {
        rank += 1
        let definition =
          try digests[list.plan.definition] ?? digest(source.account + " " + list.plan.definition)
        digests[list.plan.definition] = definition
        try adopt(
          list, rank: rank, definition: isBlocked ? nil : definition, account: source.account)
      }
    }
    let (lists, sources) = (Set(config.lists.map(\.name)), Set(config.sources.map(\.name)))
    for name in try listNames() where !lists.contains(name) {
      try clear(list: name)
      try run("DELETE FROM list WHERE name = ?", name)
    }
    for name in try sourceNames() where !sources.contains(name) {
      try clear(source: name)
      try run("DELETE FROM source WHERE name = ?", name)
    }
  }

  /// Why a source must not be refreshed in this environment. Its lists then stay as they are.
  func obstacle(to source: ConfiguredSource) throws -> Failure? {
    if let missing = source.missingSecret { return Failure(.refused, missing) }
    guard let terms = source.source.quota, terms.key == nil, !terms.isKeyDeclined,
      try int("SELECT key_digest NOTNULL FROM source WHERE name = ?", source.name) == 1
    else { return nil }
    return Failure(
      .refused,
      "this source had an API key, and now finds none; give it again, or set \"api_key\": false to go without"
    )
  }

  private func adopt(_ source: ConfiguredSource, at now: Date) throws {
    let (name, schedule) = (source.name, source.schedule)
    let before = try first("SELECT type, every, max_age FROM source WHERE name = ?", name) {
      (type: $0.text(0), every: $0.int(1), maxAge: $0.int(2))
    }
    if let before, before.type != source.traits.type { try clear(source: name) }
    if before?.type != source.traits.type || before?.every != schedule.every.wholeSeconds
      || before?.maxAge != schedule.maxAge.wholeSeconds
    {
      try run(
        """
        INSERT INTO source (name, type, every, max_age) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (name) DO UPDATE SET type = ?2, every = ?3, max_age = ?4
        """, name, source.traits.type, schedule.every, schedule.maxAge)
      try run(
        "UPDATE list SET due_at = attempted_at + ? WHERE source = ? AND due_at > 0 AND attempted_at NOTNULL",
        schedule.every, name)
      try limitLifetimes(of: name, to: schedule.maxAge, at: now)
    }
    if try obstacle(to: source) == nil { try adoptQuota(of: source) }
  }

  private func adoptQuota(of source: ConfiguredSource) throws {
    let terms = source.source.quota
    let key = try terms?.key.map(digest)
    let limit = key == nil ? nil : terms?.dailyLimit
    let isFree = terms?.isNotModifiedFree ?? false
    let before = try first(
      "SELECT key_digest, daily_quota, free_304 FROM source WHERE name = ?", source.name
    ) {
      (key: $0.text(0), limit: $0.int(1), isFree: $0.bool(2))
    }
    guard let before, before != (key, limit, isFree) else { return }
    try run(
      "UPDATE source SET key_digest = ?, daily_quota = ?, free_304 = ? WHERE name = ?", key, limit,
      isFree, source.name)
    // A new key may belong to another project, whose day is still unspent.
    if before.key != nil, key != nil, before.key != key {
      try run("DELETE FROM quota WHERE source = ?", source.name)
    }
    guard limit ?? 0 > before.limit ?? .max || (isFree && !before.isFree) else { return }
    try run("UPDATE quota SET exhausted = 0 WHERE source = ?", source.name)
    try run(
      "UPDATE list SET due_at = min(due_at, coalesce(refreshed_at + ?, 0)) WHERE source = ?",
      source.schedule.every,
      source.name)
  }

  private func adopt(_ list: ConfiguredList, rank: Int, definition: String?, account: String) throws
  {
    let dueAt = list.memberNames == nil ? 0 : nil
    try run(
      """
      INSERT INTO list (name, source, rank, title, page_size, due_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
      ON CONFLICT (name) DO UPDATE SET rank = ?3, page_size = ?5, title = coalesce(?4, title)
      WHERE (rank, page_size, title) IS NOT (?3, ?5, coalesce(?4, title))
      """, list.name, list.sourceName, rank, list.plan.title, list.plan.pageSize, dueAt)
    guard let definition else { return }
    let changed = try run(
      """
      UPDATE list SET definition = ?2, due_at = ?3, attempted_at = NULL, failures = 0, thorough_at = NULL, memo = NULL,
        paged_at = NULL
      WHERE name = ?1 AND definition IS NOT ?2
      """, list.name, definition, dueAt)
    // What was gone for one account may be there for another.
    if changed > 0, !account.isEmpty {
      try run("DELETE FROM pause WHERE kind = 'gone' AND source = ?", list.sourceName)
    }
  }
}
