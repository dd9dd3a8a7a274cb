import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The single values of a cache. Setting one to what it already is writes nothing.
package struct SettingTable {
  /// The raw values are stored.
  package enum Time: String, Sendable {
    /// Before this, pruning has nothing to do.
    case nextPruning = "prune_at"
    /// Before this, nothing expires.
    case nextExpiry = "expire_at"
    /// Until then, the lists' memories of their arrivals need not be looked through.
    case nextForgetting = "forget_at"
    /// The same for what goes with entries, such as their articles.
    case nextTidying = "tidy_at"
    case lastIntegrityCheck = "checked_at"
    // These four are the `ClockNotes`.
    case trusted = "trusted_at"
    case confirmed = "confirmed_at"
    case clockWentBack = "went_back_at"
    case clockWasBehind = "behind_since"
  }

  /// The raw values are stored.
  package enum Flag: String {
    /// The worker has closed the files to other users.
    case filesAreClosed = "closed"
    /// They were last built by an earlier release.
    case filtersAreOutdated = "filters_outdated"
  }

  /// What the cache was last filled under. The raw values are stored.
  enum Note: String {
    case release, downloads
  }

  /// The raw values are stored.
  enum Counter: String {
    case bytesRemovedFromIndex = "removed_from_index"
  }

  /// A time for the next pruning that is due, and says that one has begun since it was set.
  private static let pruningHasBegun = Date(unixSeconds: 1)

  let db: Connection

  /// The path of the config that fills the cache.
  package var owningConfig: String? {
    get throws { try text("config") }
  }

  package func setOwningConfig(_ path: String?) throws {
    try set("config", toSQL: "\(path)")
  }

  /// Lets a run beside a daemon tell whether that has its filters.
  package func setFilterDigest(_ digest: String?) throws {
    try set("filters", toSQL: "\(digest)")
  }

  /// Returns whether it was another.
  func replace(_ note: Note, by value: String) throws -> Bool {
    guard try text(note.rawValue) != value else { return false }
    try set(note.rawValue, toSQL: "\(value)")
    return true
  }

  package var digester: Digester {
    get throws { Digester(salt: try text("salt") ?? "") }
  }

  /// Nil if the cache was never given any.
  package var limits: Limits? {
    get throws {
      guard let maxAge = try int("max_age") else { return nil }
      var limits = Limits()
      limits.maxAge = .seconds(maxAge)
      limits.maxResponses = try int("max_responses") ?? limits.maxResponses
      limits.maxEntries = try int("max_entries")
      limits.maxSize = try int("max_size") ?? limits.maxSize
      limits.maxBody = try int("max_body") ?? limits.maxBody
      limits.hasExternalCheckpoints = try hasExternalCheckpoints
      return limits
    }
  }

  package func setLimits(_ limits: Limits) throws {
    try set("max_age", to: limits.maxAge.wholeSeconds)
    try set("max_responses", to: limits.maxResponses)
    try set("max_entries", toSQL: "\(limits.maxEntries)")
    try set("max_size", to: limits.maxSize)
    try set("max_body", to: limits.maxBody)
    try set("external_checkpoints", to: limits.hasExternalCheckpoints ? 1 : 0)
    try scheduleExpiry()
  }

  package func time(_ time: Time) throws -> Date? {
    try int(time.rawValue).map(Date.init(unixSeconds:))
  }

  package func set(_ time: Time, to date: Date?) throws {
    try set(time.rawValue, toSQL: "\(date?.unixSeconds)")
  }

  package func isSet(_ flag: Flag) throws -> Bool {
    try int(flag.rawValue) == 1
  }

  package func set(_ flag: Flag, to isSet: Bool) throws {
    try set(flag.rawValue, toSQL: "\(isSet)")
  }

  package var clockNotes: ClockNotes {
    get throws {
      try ClockNotes(
        trusted: time(.trusted), confirmed: time(.confirmed), wentBackAt: time(.clockWentBack),
        behindSince: time(.clockWasBehind))
    }
  }

  /// What lifetimes count from, so that a clock that is behind shortens none.
  package func laterOfTrustedTime(and now: Date) throws -> Date {
    max(now, try time(.trusted) ?? now)
  }

  /// Notes that something was added, so that the next pruning has a look.
  package func schedulePruning() throws {
    try set(.nextPruning, to: Date(unixSeconds: 0))
  }

  /// Pruning stays due until it has ended.
  package func beginPruning() throws {
    try set(.nextPruning, to: Self.pruningHasBegun)
  }

  /// If something was added in the meantime, pruning stays due.
  package func endPruning(nextAt next: Date) throws {
    if try time(.nextPruning) == Self.pruningHasBegun { try set(.nextPruning, to: next) }
  }

  /// Notes that something may expire sooner than was thought.
  package func scheduleExpiry() throws {
    try schedulePruning()
    try set(.nextExpiry, to: Date(unixSeconds: 0))
    try set(.nextForgetting, to: Date(unixSeconds: 0))
    try set(.nextTidying, to: Date(unixSeconds: 0))
  }

  package var maxSize: Int {
    get throws { try int("max_size") ?? Limits().maxSize }
  }

  var hasExternalCheckpoints: Bool {
    get throws { try int("external_checkpoints") == 1 }
  }

  /// Revisions come from one counter, so that a list that is dropped and added again never repeats
  /// one.
  func nextRevision() throws -> Int {
    try db.run("UPDATE setting SET value = value + 1 WHERE key = 'revision'")
    return try db.number("SELECT value FROM setting WHERE key = 'revision'")
  }

  /// The first of some numbers for arrivals. They only grow, and are at least the time in
  /// microseconds, so that they also follow those of a file that has been lost.
  func takeSequenceNumbers(_ count: Int, at now: Date) throws -> Int {
    let last = min(try int("last_arrival") ?? 0, .max / 2)
    let first = max(last + 1, Int(clamping: (now.timeIntervalSince1970 * 1e6).rounded(.up)))
    try set("last_arrival", to: first + count - 1)
    return first
  }

  func count(_ counter: Counter) throws -> Int {
    try int(counter.rawValue) ?? 0
  }

  func add(_ amount: Int, to counter: Counter) throws {
    try set(counter.rawValue, toSQL: "max(0, \(try count(counter)) + \(amount))")
  }

  /// Tells readers to drop what they hold in memory.
  func countChange() throws {
    try db.run(
      """
      INSERT INTO setting (key, value) VALUES ('changes', 1)
      ON CONFLICT (key) DO UPDATE SET value = value + 1
      """)
  }

  func countCheckpoint() throws {
    try db.run("UPDATE setting SET value = value + 1 WHERE key = 'checkpoints'")
  }

  private func int(_ key: String) throws -> Int? {
    try db.int("SELECT value FROM setting WHERE key = \(key)")
  }

  private func text(_ key: String) throws -> String? {
    try db.text("SELECT value FROM setting WHERE key = \(key)")
  }

  private func set(_ key: String, to number: Int) throws {
    try set(key, toSQL: "\(number)")
  }

  private func set(_ key: String, toSQL value: SQL) throws {
    try db.run(
      """
      INSERT INTO setting (key, value) VALUES (\(key), \(value))
      ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value IS NOT excluded.value
      """)
  }
}
