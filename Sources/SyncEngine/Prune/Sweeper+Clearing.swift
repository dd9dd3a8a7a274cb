import SyncCore
import SyncHTTP
import SyncStore

// Forgetting on purpose. Quota that is spent and pauses that servers have asked for always stay.
extension Sweeper {
  /// Forgets everything, and releases the database from its config.
  func clearAll() async throws {
    // Where the disk has no room for these two, the small steps that follow do the same.
    _ = try? await store.write(makesRoom: true) { tables in
      try tables.sources.beginClearing(tables.sources.names())
      try tables.deleteAllContent()
    }
    try? await store.rewriteIfNearlyEmpty()
    try await clear(sources: store.read { try $0.sources.names() })
    try await remove(.responses(ofSources: nil))
    try await store.write(makesRoom: true) { try $0.settings.setOwningConfig(nil) }
  }

  /// Forgets some sources, lists or URLs' responses; or nothing, if one of the names is unknown.
  func clear(_ names: [String]) async throws {
    let (sources, lists) = try await store.write(makesRoom: true) { tables in
      let sources = Set(try tables.sources.names())
      let lists = Dictionary(try tables.lists.all().map { ($0.name, $0) }) { first, _ in first }
      for name in names where !sources.contains(name) && lists[name] == nil {
        guard let url = WebURL(name) else {
          throw Failure.unknownName(name, among: sources.sorted() + lists.keys.sorted())
        }
        try tables.clear(url, typedAs: name)
      }
      return (names.filter(sources.contains), names.compactMap { lists[$0] })
    }
    try await clear(sources: sources)
    try await clear(lists.filter { !sources.contains($0.source) })
  }

  /// Deletes the last traces of the lists and sources that have left the config, once their entries
  /// have gone.
  func forgetWhatHasEnded() async throws {
    // A source's `latest` ends only after its other lists.
    while true {
      let lists = try await store.read { [trustedTime] in try $0.lists.ended(at: trustedTime) }
      if lists.isEmpty { break }
      try await clear(lists)
      try await store.write(makesRoom: true) { try $0.lists.delete(lists.map(\.key)) }
    }
    let gone = try await store.read { try $0.sources.namesOfEnded() }
    try await clear(sources: gone)
    try await store.writeInSteps(gone) { tables, names in
      for name in names { try tables.sources.delete(name) }
    }
  }

  /// Goes on with the sources that anyone has begun to clear. Returns whether there were any.
  @discardableResult
  func finishClearing() async throws -> Bool {
    let sources = try await store.read { try $0.sources.namesBeingCleared() }
    guard !sources.isEmpty else { return false }
    let names = Set(sources)
    try await clear(store.read { try $0.lists.all() }.filter { names.contains($0.source) })
    try await remove(.responses(ofSources: sources))
    try await remove(.entries(ofSources: sources))
    try await forgetArrivals(for: .clearedSources(sources))
    try await store.writeInSteps(sources) { tables, names in
      for name in names {
        try tables.pauses.liftOwn(earnedBy: name)
        try tables.sources.endClearing(name)
      }
    }
    return true
  }

  private func clear(sources: [String]) async throws {
    guard !sources.isEmpty else { return }
    try await store.write(makesRoom: true) { try $0.sources.beginClearing(sources) }
    try await finishClearing()
  }

  /// Returns lists to never having been loaded, and marks the entries that were only on them as
  /// expired. Their former entries go too, and their responses and memory of arrivals.
  private func clear(_ lists: [ListTable.Label]) async throws {
    guard !lists.isEmpty else { return }
    try await store.writeInSteps(lists, size: { _ in Self.sizeOfClosing }) { tables, lists in
      for list in lists {
        try tables.responses.delete(of: list.key)
        try tables.lists.reset(list.key)
      }
      try tables.settings.scheduleExpiry()
      for source in Set(lists.map(\.source)) { try tables.pauses.liftGone(earnedBy: source) }
    }
    try await sweepClosedLists()
    try await remove(.formerEntries(ofLists: lists.map(\.key)))
    try await forgetArrivals(for: .clearedLists(lists.map(\.key)))
    // They would pass for fresh and empty until a worker runs.
    try await store.write(makesRoom: true) { [now] tables in
      for key in try tables.filters.keys(emptiedAt: now) { try tables.lists.reset(key) }
    }
  }
}

extension Tables {
  fileprivate func clear(_ url: WebURL, typedAs text: String) throws {
    // A source has it under a key without its random parts, and `get` under one with them.
    var configured = url
    configured.isConfigured = true
    var count = 0
    for (key, shown) in [(url.cacheKey, text), (configured.cacheKey, configured.redacted)] {
      count += try responses.deleteAll(cacheKey: key, orShownAs: shown) + articles.delete(shown)
      count += try downloads.forgetFailure(of: shown) + pauses.liftOwn(onURL: key)
    }
    guard count > 0 else { throw Failure(.missing, "nothing is saved for \(configured.redacted)") }
  }
}
