import FoundationEssentials
import SyncCore
import SyncStore

/// Removes rows, a few in each transaction, and counts them.
///
/// A list changes whole, by being closed. What it leaves behind is marked in the file, so whoever
/// prunes next finishes the work of a process that was killed.
final class Sweeper {
  /// Expired rows are looked for at least this often.
  static let longestTimeBetweenExpiries = Duration.days(1)
  /// How long a pause and a quota's day are remembered after their end.
  private static let memory = Duration.days(2)
  /// Closing a list counts as this many bytes of a step, for the pages that it touches.
  static let sizeOfClosing = 16_384

  let store: Store
  let now: Date
  /// What has expired by then is deleted. It is earlier than `now` while the clock is in doubt.
  var trustedTime: Date
  var report = PruneReport()

  init(store: Store, at now: Date) {
    self.store = store
    self.now = now
    trustedTime = now
  }

  /// Removes all of a pile but its most recently used rows.
  func remove(_ pile: Pile, sparing count: Int = 0) async throws {
    try await remove(store.read { try $0.space.rows(of: pile, sparing: count) }, from: pile)
  }

  func remove(_ rows: [SizedRow], from pile: Pile) async throws {
    // Rows that were stored together share their pages.
    let rows = rows.sorted { $0.key < $1.key }
    let counts = try await store.writeInSteps(rows, size: \.size) { tables, rows in
      try tables.space.delete(rows.map(\.key), from: pile)
    }
    let count = counts.reduce(0, +)
    if pile == .keptEntries { report.evictedKeptEntries += count }
    switch pile.kind {
    case .entries: report.entries += count
    case .responses: report.responses += count
    case .threads, .articles, .failures, .keeping: break
    }
  }

  /// Removes what went with entries that have gone.
  func removeUnwanted() async throws {
    try await remove(.unwantedArticles)
    try await remove(.unwantedResponses)
    try await remove(.unwantedFailures)
  }

  /// That looks at every article and response, so in a large cache it is done once an hour. Returns the
  /// time for which it has been put off, if it has.
  func removeUnwantedIfDue() async throws -> Date? {
    if try await store.read({ try $0.entries.isLarge }) {
      guard try await hasCome(.nextTidying) else {
        return try await store.read { try $0.settings.time(.nextTidying) }
      }
      try await store.write(makesRoom: true) { [now] in
        try $0.settings.set(.nextTidying, to: now + .hours(1))
      }
    }
    try await removeUnwanted()
    return nil
  }

  /// Removes what has expired, and what closed lists have left behind.
  func removeExpired() async throws {
    if try await hasCome(.nextExpiry) { try await closeExpiredLists() }
    try await sweepClosedLists()
    guard try await hasCome(.nextExpiry) else { return }
    let time = trustedTime
    try await store.write(makesRoom: true) { tables in
      try tables.listings.removeAttachments(expiredAt: time)
      try tables.kept.endGraces(by: time)
      try tables.pauses.delete(endedBefore: time - Self.memory)
      try tables.turns.delete(takenBefore: time - Self.memory)
      try tables.quotas.deleteDays(endedBefore: time - Self.memory)
      try tables.robots.deleteExpired(at: time)
      try tables.activity.deleteHours(notShownAt: time)
    }
    // Bodies free the most room for what they write, which counts on a full disk.
    try await remove(.expiredResponses(at: time))
    try await remove(.endedKeeping(at: time))
    try await remove(.expiredEntries(at: time))
    try await remove(.expiredThreads(at: time))
    try await forgetOldArrivals()
    try await forgetWhatHasEnded()
    try await store.write(makesRoom: true) { tables in
      try tables.settings.set(.nextExpiry, to: Self.nextExpiry(in: tables, at: time))
    }
  }

  func sweepClosedLists() async throws {
    let places = try await store.read { [now] in try $0.listings.placesOnClosedLists(at: now) }
    try await store.writeInSteps(places) { [now] tables, places in
      try tables.listings.sweep(places, at: now)
    }
  }

  /// Numbers the entries of those filters anew that have lost some.
  func closeGapsInFilters() async throws {
    let time = trustedTime
    for key in try await store.read({ try $0.filters.keys(notWholeAt: time) }) {
      try await store.write { try $0.filters.closeGaps(in: key, at: time) }
    }
  }

  private func closeExpiredLists() async throws {
    let time = trustedTime
    let keys = try await store.read { try $0.lists.keys(expiredAt: time) }
    try await store.writeInSteps(keys, size: { _ in Self.sizeOfClosing }) { tables, keys in
      for key in keys { try tables.lists.close(key, ifExpiredAt: time) }
    }
  }

  func hasCome(_ time: SettingTable.Time) async throws -> Bool {
    guard let planned = try await store.read({ try $0.settings.time(time) }) else { return true }
    // A time beyond the horizon was set before the clock went back.
    return planned <= trustedTime || planned > now + Self.longestTimeBetweenExpiries
  }

  /// A time before which nothing will expire, not even what is stored from now on.
  private static func nextExpiry(in tables: Tables, at now: Date) throws -> Date {
    let horizon = now + longestTimeBetweenExpiries
    let maxAge = (try tables.settings.limits ?? Limits()).maxAge
    let shortestAge = min(maxAge, try tables.sources.shortestLifetime() ?? maxAge)
    return min(try tables.earliestExpiry() ?? horizon, now + shortestAge, horizon)
  }
}
