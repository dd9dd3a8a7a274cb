import FoundationEssentials
import SyncCore
import SyncStore

/// Applies the limits, and gives the freed room back to the disk.
package struct Pruner: Sendable {
  let store: Store
  let clock: WallClock
  let log: Log

  package init(store: Store, clock: WallClock, log: Log) {
    self.store = store
    self.clock = clock
    self.log = log
  }

  /// Unless `force` is set, this costs one small read when nothing has been added or has expired
  /// since the last time.
  @discardableResult
  package func prune(force: Bool = false) async throws -> PruneReport {
    let now = clock.now
    let dueAt = try await store.read { try $0.settings.time(.nextPruning) } ?? now
    guard force || dueAt <= now else { return PruneReport() }
    let report = try await store.write(makesRoom: true) { try PruningPass($0, at: now).run() }
    if report.entries > 0 { try await mergeSearchIndexIfWorthIt(after: report) }
    try await store.releaseFreePages()
    let limits = try await store.read { try $0.settings.limits } ?? Limits()
    let isTight = force || store.layout.bytes > limits.maxSize
    try await store.shrinkLog(over: isTight ? .least : .usual)
    return report
  }

  /// Takes a config's limits, and applies them. The lists of a running worker are its own until it
  /// reloads.
  package func prune(under config: Config, isBesideWorker: Bool) async throws -> PruneReport {
    let now = clock.now
    try await store.write(makesRoom: true) { [store] tables in
      try config.checkOwnership(of: store.layout.database, owner: tables.settings.owningConfig)
      let reconciler = ConfigReconciler(config: config, tables: tables, now: now)
      try isBesideWorker ? reconciler.adoptOnlyLimits() : reconciler.adopt()
    }
    return try await prune(force: true)
  }

  /// Forgets some sources, lists or URLs, or else everything. As after a logout, none of it is left
  /// in the files: the search index is merged, freed pages are cut off, and a damaged copy goes.
  package func clear(_ names: [String]) async throws {
    try await store.write(makesRoom: true) { tables in
      if names.isEmpty { try tables.clearAll() }
      for name in names { try tables.clear(name) }
    }
    try await prune(force: true)
    try await store.write(makesRoom: true) { try $0.searchIndex.merge() }
    try await prune(force: true)
    await store.removeDamagedCopy()
  }

  private func mergeSearchIndexIfWorthIt(after report: PruneReport) async throws {
    let left = try await store.read { try $0.entries.count() }
    guard Eviction.isIndexWorthMerging(deletedEntries: report.entries, entriesLeft: left) else {
      return
    }
    do {
      try await store.write { try $0.searchIndex.merge() }
    } catch {
      // On a full disk this has to wait, and must not keep the free pages from being released.
      log.notice("the search index was not merged: \(error)")
    }
  }
}

/// What one pruning has removed.
package struct PruneReport: Sendable, Equatable, CustomStringConvertible {
  static let evictionMessage = "dropped to stay within limits.max_size"

  package var entries = 0
  package var responses = 0
  /// The lists that had to go for `max_size`.
  package var evictedLists: [String] = []

  package var description: String {
    let rows =
      "pruned \(entries.counting("entry", "entries")) and \(responses.counting("response"))"
    guard !evictedLists.isEmpty else { return rows }
    return "\(rows), and dropped \(evictedLists.joined(separator: ", ")) for limits.max_size"
  }
}
