import FoundationEssentials
import SyncCore
import SyncStore

/// Removes rows, a few in each transaction, and counts them.
///
/// A list changes whole, by being closed. What it leaves behind is marked in the file, so whoever
/// prunes next finishes the work of a process that was killed.
final class Sweeper {
  /// Expired rows are looked for at least this often.
  private static let longestTimeBetweenExpiries = Duration.days(1)
  /// How long a pause and a quota's day are remembered after their end.
  private static let memory = Duration.days(2)
  /// Closing a list counts as this many bytes of a step, for the pages that it touches.
  static let sizeOfClosing = 16_384

  let store: Store
  let now: Date
  var report = PruneReport()

  init(store: Store, at now: Date) {
    self.store = store
    self.now = now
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
    if pile == .keptEntries(ofLists: nil) { report.evictedKeptEntries += count }
    switch pile.kind {
    case .entries: report.entries += count
    case .responses: report.responses += count
    case .threads, .articles, .keeping: break
    }
  }

  /// Removes what has expired, and what closed lists have left behind.
  func removeExpired() async throws {
    if try await isExpiryDue() { try await closeExpiredLists() }
    try await sweepClosedLists()
    guard try await isExpiryDue() else { return }
    try await store.write(makesRoom: true) { [now] tables in
      try tables.listings.removeAttachments(expiredAt: now)
      try tables.pauses.delete(endedBefore: now - Self.memory)
      try tables.turns.delete(takenBefore: now - Self.memory)
      try tables.quotas.deleteDays(endedBefore: now - Self.memory)
      try tables.robots.deleteExpired(at: now)
      try tables.activity.deleteHoursNotShown(at: now)
    }
    // Bodies free the most room for what they write, which counts on a full disk.
    try await remove(.expiredResponses(at: now))
    try await remove(.endedKeeping(at: now))
    try await remove(.expiredEntries(at: now))
    try await remove(.expiredThreads(at: now))
    try await forgetArrivals(for: .ended(at: now))
    try await forgetExcessArrivals()
    try await store.write(makesRoom: true) { [now] tables in
      try tables.settings.set(.nextExpiry, to: Self.nextExpiry(in: tables, at: now))
    }
  }

  /// Applies a `max_age` that is lower than the one under which a source's data was stored, and
  /// returns those sources.
  func shortenLifetimes(under config: Config) async throws -> [ConfiguredSource] {
    let sources = try await store.read { tables in
      try config.sources.filter { source in
        guard let stored = try tables.sources.terms(of: source.name) else { return false }
        return source.schedule.maxAge.wholeSeconds < stored.maxAge.wholeSeconds
      }
    }
    for cap in sources.lifetimeCaps(at: now) {
      for kind in LifetimeCap.Kind.allCases {
        let keys = try await store.read { try cap.keys(of: kind, in: $0) }
        try await store.writeInSteps(keys) { tables, keys in
          try cap.apply(to: Array(keys), of: kind, in: tables)
        }
      }
    }
    return sources
  }

  func sweepClosedLists() async throws {
    let places = try await store.read { [now] in try $0.listings.placesOnClosedLists(at: now) }
    try await store.writeInSteps(places) { [now] tables, places in
      try tables.listings.sweep(places, at: now)
    }
  }

  /// Numbers the entries of those filters anew that have lost some.
  func closeGapsInFilters() async throws {
    for key in try await store.read({ [now] in try $0.filters.keys(notWholeAt: now) }) {
      try await store.write { [now] in try $0.filters.closeGaps(in: key, at: now) }
    }
  }

  private func closeExpiredLists() async throws {
    let keys = try await store.read { [now] in try $0.lists.keys(expiredAt: now) }
    try await store.writeInSteps(keys, size: { _ in Self.sizeOfClosing }) { [now] tables, keys in
      for key in keys { try tables.lists.close(key, ifExpiredAt: now) }
    }
  }

  private func isExpiryDue() async throws -> Bool {
    guard let planned = try await store.read({ try $0.settings.time(.nextExpiry) }) else {
      return true
    }
    // A time beyond the horizon was set before the clock went back.
    return planned <= now || planned > now + Self.longestTimeBetweenExpiries
  }

  /// A time before which nothing will expire, not even what is stored from now on.
  private static func nextExpiry(in tables: Tables, at now: Date) throws -> Date {
    let horizon = now + longestTimeBetweenExpiries
    let maxAge = (try tables.settings.limits ?? Limits()).maxAge
    let shortestAge = min(maxAge, try tables.sources.shortestLifetime() ?? maxAge)
    return min(try tables.earliestExpiry() ?? horizon, now + shortestAge, horizon)
  }
}
