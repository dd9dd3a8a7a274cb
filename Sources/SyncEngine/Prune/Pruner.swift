import FoundationEssentials
import SyncCore
import SyncStore

/// Applies the limits, and gives the freed room back to the disk.
package final class Pruner: Sendable {
  /// Free pages are used again, so they stay unless they are more than this share of the file.
  private static let toleratedFreeShare = 8

  /// While the clock is in doubt, what seems to have expired stays, and must not keep pruning due.
  private static let restWhileInDoubt = Duration.hours(1)

  private let store: Store
  private let witness: @Sendable (Date) -> ClockWitness
  private let clock: WallClock
  private let log: Log
  /// Two prunings at once would each drop enough.
  private let turns = KeyedSemaphore<Bool>()

  /// `witness` tells what servers say of a time that the clock shows.
  package init(
    store: Store, clock: WallClock, log: Log,
    witness: @escaping @Sendable (Date) -> ClockWitness = { _ in .nobody }
  ) {
    self.witness = witness
    self.store = store
    self.clock = clock
    self.log = log
  }

  /// Whether something has been added or has expired since the last time.
  func isDue() async throws -> Bool {
    let now = clock.now
    let planned = try await store.read { try $0.settings.time(.nextPruning) } ?? now
    return planned <= now || planned > now + Sweeper.longestTimeBetweenExpiries
  }

  /// This costs two small reads when it is not due. `force` is for a person, who thereby vouches for
  /// the clock and for each shorter `keep`.
  @discardableResult
  package func prune(force: Bool = false) async throws -> PruneReport {
    try await inTurn(isByHand: force) { sweeper in
      if force {
        try await store.write(makesRoom: true) { tables in
          try tables.kept.endGraces(by: .distantFuture)
          try tables.settings.scheduleExpiry()
        }
      }
      let isDue = try await isDue()
      if force || isDue { try await applyLimits(with: sweeper, givesAllBack: force) }
    }
  }

  /// Keeps the cache near `max_size` in the middle of a cycle, before it grows by some bytes.
  func makeRoom(for bytes: Int) async throws {
    let (usedBytes, maxSize) = try await store.read {
      (try $0.space.usedBytes(), try $0.settings.maxSize)
    }
    let limit = SizeLimit(maxSize)
    guard usedBytes + bytes > limit.bytes else { return }
    try await inTurn { sweeper in
      try await sweeper.removeExpired()
      try await sweeper.fit(within: limit, tolerating: limit.bytesDuringCycle)
    }
  }

  /// Takes the database over for a config, and hides what that no longer has.
  func adopt(_ config: Config) async throws {
    try await writeIfOwner(config) { try $0.settings.setOwningConfig(config.path) }
    if let source = config.sourceThatClosesCache {
      try await store.closeToOthers(because: "\(source.name) has a credential")
    } else if config.isWorldReadable {
      try await store.reopenToOthers()
    }
    try await inTurn { sweeper in
      let shortened = try await sweeper.shortenLifetimes(under: config)
      let adopt: Store.Body<Void> = { [now = sweeper.now] tables in
        for (source, maxAge) in shortened { try tables.sources.setMaxAge(maxAge, of: source) }
        try ConfigReconciler(config: config, tables: tables, now: now).adopt()
      }
      let removed = try await store.write(makesRoom: true) { tables in
        let before = try tables.lists.namesOfRemoved()
        try adopt(tables)
        return try tables.lists.namesOfRemoved().subtracting(before).sorted()
      }
      if !removed.isEmpty {
        log.notice("\(removed.enumeration): no longer in the config; hidden, but not deleted yet")
      }
      // Clearing forgets a source's API key, which the config may still have.
      if try await sweeper.finishClearing() { try await store.write(makesRoom: true, adopt) }
    }
  }

  /// Takes a config's limits, and applies them. The lists of a running worker are its own until it
  /// reloads. The failure is set if any list had to go.
  package func prune(
    under config: Config, isBesideWorker: Bool
  ) async throws -> (report: PruneReport, shortage: Failure?) {
    if isBesideWorker {
      try await writeIfOwner(config) { try $0.settings.setLimits(config.limits) }
      try await inTurn { _ = try await $0.shortenLifetimes(under: config) }
    } else {
      try await adopt(config)
    }
    let report = try await prune(force: true)
    if !isBesideWorker {
      // A worker does these by itself.
      try await rebuildFilters(of: config)
      try await store.write(makesRoom: true) { [now = clock.now] tables in
        for list in try tables.returningLists(at: now) { try tables.lists.letIn(list.key) }
      }
    }
    let shortage = try await store.noteShortage()
    guard !report.droppedLists.isEmpty else { return (report, nil) }
    return (report, shortage?.failure.prefixed(report.droppedLists.enumeration))
  }

  /// Forgets some sources, lists or URLs, or else everything. As after a logout, none of it is left
  /// in the files: the search index is merged, freed pages are cut off, and a damaged copy goes.
  package func clear(_ names: [String]) async throws {
    try await inTurn { sweeper in
      try await names.isEmpty ? sweeper.clearAll() : sweeper.clear(names)
      await store.removeDamagedCopy()
      try await sweeper.removeExpired()
      try await sweeper.remove(.unwantedArticles)
      try await store.write(makesRoom: true) { try $0.robots.deleteAll() }
      if try await store.read({ try $0.searchIndex.removedBytes }) > 0 {
        try await store.mergeSearchIndex()
      }
      try await applyLimits(with: sweeper, givesAllBack: true)
    }
  }

  private func rebuildFilters(of config: Config) async throws {
    try await whereThereIsRoom(orElse: "the filters were not rebuilt") {
      try await store.write { try FilterRebuild.followUpgrade(of: config.filters, in: $0) }
      for filter in config.filters {
        try await store.write { [clock] in
          try FilterRebuild(filter: filter, now: clock.now).apply(to: $0)
        }
      }
    }
  }

  /// For work that has to wait on a full disk, and must not keep room from being made.
  private func whereThereIsRoom(orElse notice: String, _ body: () async throws -> Void) async throws
  {
    do {
      try await body()
    } catch let failure as Failure where failure.kind == .cache {
      log.notice("\(notice): \(failure)")
    }
  }

  @discardableResult
  private func inTurn(
    isByHand: Bool = false, _ body: (Sweeper) async throws -> Void
  ) async throws -> PruneReport {
    try await turns.withTurn(true, limit: 1) {
      let sweeper = Sweeper(store: store, at: clock.now)
      let witness = witness(sweeper.now)
      try await sweeper.followClock(vouchedForBy: isByHand && witness != .server ? .user : witness)
      try await body(sweeper)
      if sweeper.report.evictedKeptEntries > 0 {
        let entries = sweeper.report.evictedKeptEntries.counting("entry", "entries")
        log.notice(
          "\"keep\" was cut short for the oldest \(entries), to stay within limits.max_size")
      }
      return sweeper.report
    }
  }

  /// The check shares the transaction, so that no other config can take the cache in between.
  private func writeIfOwner(_ config: Config, _ body: @escaping Store.Body<Void>) async throws {
    try await store.write(makesRoom: true) { [store] tables in
      try config.checkOwnership(of: store.layout.database, owner: tables.settings.owningConfig)
      try body(tables)
    }
  }

  /// Age, then counts, then size.
  private func applyLimits(with sweeper: Sweeper, givesAllBack: Bool) async throws {
    let limits = try await store.write(makesRoom: true) { [now = sweeper.now] tables in
      try tables.settings.beginPruning()
      try tables.answers.deleteOld(at: now)
      return try tables.settings.limits ?? Limits()
    }
    let sizeLimit = SizeLimit(limits.maxSize)
    try await sweeper.finishClearing()
    try await sweeper.removeExpired()
    if try await store.read({ try $0.space.ordinaryBodyCount() }) > limits.maxResponses {
      try await sweeper.remove(.ordinaryResponses, sparing: limits.maxResponses)
    }
    if let count = limits.maxEntries { try await sweeper.remove(.unlistedEntries, sparing: count) }
    let nextTidying = try await sweeper.removeUnwantedIfDue()
    try await sweeper.fit(within: sizeLimit, tolerating: sizeLimit.bytes)
    try await whereThereIsRoom(orElse: "the search index was not merged") {
      try await store.indexBacklog()
      try await sweeper.mergeIndexIfWorthIt(under: sizeLimit)
    }
    try await whereThereIsRoom(orElse: "a filter has gaps", sweeper.closeGapsInFilters)
    try await giveRoomBack(all: givesAllBack || store.layout.bytes > limits.maxSize)
    let isInDoubt = sweeper.trustedTime < sweeper.now
    try await store.write(makesRoom: true) { [now = sweeper.now] tables in
      let next = isInDoubt ? now + Self.restWhileInDoubt : try tables.settings.time(.nextExpiry)
      try tables.space.forgetEmptyTallies()
      try tables.settings.endPruning(nextAt: min(next ?? now, nextTidying ?? .distantFuture))
    }
    let isTight = givesAllBack || store.layout.bytes > limits.maxSize
    try await store.shrinkLog(over: isTight ? .least : .usual)
  }

  private func giveRoomBack(all: Bool) async throws {
    let isWorthIt = try await store.read { tables in
      try tables.space.releasableBytes() > tables.space.usedBytes() / Self.toleratedFreeShare
    }
    if all || isWorthIt { try await store.releaseFreePages() }
  }
}
