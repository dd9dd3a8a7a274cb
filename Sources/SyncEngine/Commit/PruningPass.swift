import FoundationEssentials
import SyncCore
import SyncStore

/// One pass over the limits, within one transaction: age, then counts, then size.
struct PruningPass {
  /// Expired rows are looked for at least this often.
  private static let longestTimeBetweenExpiries = Duration.days(1)
  /// How long a pause and a quota's day are remembered after their end.
  private static let memory = Duration.days(2)

  private let tables: Tables
  private let limits: Limits
  private let now: Date

  init(_ tables: Tables, at now: Date) throws {
    self.tables = tables
    limits = try tables.settings.limits ?? Limits()
    self.now = now
  }

  func run() throws -> PruneReport {
    let entriesBefore = try tables.entries.count()
    let responsesBefore = try tables.responses.count()
    let nextExpiry = try removeExpiredIfDue()
    try tables.answers.deleteOld(at: now)
    if responsesBefore > limits.maxResponses {
      try tables.space.keep(limits.maxResponses, of: .responses)
    }
    let mostUnlisted = try entriesBefore - tables.lists.longestEntryCount()
    if mostUnlisted > limits.maxEntries {
      try tables.space.keep(limits.maxEntries, of: .unlistedEntries)
    }
    try tables.responses.deleteImagesOfNoEntry()
    let evictedLists = try fitSize()
    try tables.settings.set(.nextPruning, to: nextExpiry)
    return PruneReport(
      entries: try entriesBefore - tables.entries.count(),
      responses: try responsesBefore - tables.responses.count(),
      evictedLists: evictedLists)
  }

  /// Returns a time before which nothing will expire, not even what is stored from now on.
  private func removeExpiredIfDue() throws -> Date {
    let horizon = now + Self.longestTimeBetweenExpiries
    // A time beyond the horizon was set before the clock went back.
    if let planned = try tables.settings.time(.nextExpiry), planned > now, planned <= horizon {
      return planned
    }
    try removeExpired()
    let shortestAge = min(limits.maxAge, try tables.sources.shortestMaxAge() ?? limits.maxAge)
    let next = min(try tables.earliestExpiry() ?? horizon, now + shortestAge, horizon)
    try tables.settings.set(.nextExpiry, to: next)
    return next
  }

  private func removeExpired() throws {
    for list in try tables.lists.keys(expiredAt: now) {
      try tables.lists.empty(list)
    }
    try tables.listings.removeAttachments(expiredAt: now)
    try tables.entries.deleteUnlisted(expiredAt: now)
    try tables.threads.delete(expiredAt: now)
    try tables.responses.delete(expiredAt: now)
    try tables.pauses.delete(endedBefore: now - Self.memory)
    try tables.quotas.deleteDays(endedBefore: now - Self.memory)
    try tables.activity.deleteHoursNotShown(at: now)
  }

  /// Returns the names of the lists that had to go.
  private func fitSize() throws -> [String] {
    for rows in Eviction.order {
      try evict(rows)
    }
    guard try isOverSize() else { return [] }
    var evicted: [String] = []
    for list in try tables.space.listsLargestFirst() {
      guard try isOverSize() else { break }
      try tables.lists.empty(list.key)
      try tables.lists.expire(list.key, noLaterThan: now)
      try tables.lists.setError(PruneReport.evictionMessage, of: list.key)
      try tables.responses.deletePinned(of: list.source)
      try evict(.unlistedEntries)
      evicted.append(list.name)
    }
    return evicted
  }

  /// Deletes the least recently used rows until the file fits.
  private func evict(_ rows: Space.Evictable) throws {
    guard try isOverSize() else { return }
    var keys = try tables.space.keys(of: rows)[...]
    var step = 1
    while !keys.isEmpty, try isOverSize() {
      for key in keys.prefix(step) {
        try tables.space.evict(key, from: rows)
      }
      keys = keys.dropFirst(step)
      if rows == .unlistedEntries {
        try tables.searchIndex.merge()
        step = Eviction.nextStep(after: step, entriesLeft: keys.count)
      }
    }
  }

  private func isOverSize() throws -> Bool {
    Eviction.isOverSize(usedBytes: try tables.space.usedBytes(), limits: limits)
  }
}
