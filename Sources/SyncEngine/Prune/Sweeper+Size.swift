import SyncStore

// What goes when the cache is over `max_size`.
//
// Nothing is evicted on insert: that would give no hits at all when 1,001 URLs cycle through 1,000
// places.
extension Sweeper {
  /// Evicts what lists can do without. Lists go only while more than `tolerated` bytes are in use.
  func fit(within limit: SizeLimit, tolerating tolerated: Int) async throws {
    if try await usedBytes() > limit.bytes {
      try await forgetExcessArrivals()
      // A new feed may yet turn out to be one that has left, under another name and address.
      let mayHaveHeir = try await store.read { try $0.lists.hasUntried() }
      if !mayHaveHeir { try await evictWhatIsHidden(under: limit) }
      try await store.write(makesRoom: true) { try $0.robots.deleteAll() }
      for pile in [Pile.images, .ordinaryResponses, .savedArticles] {
        try await evict(pile, downTo: limit.bytesAfterEviction, under: limit)
      }
      if mayHaveHeir, try await isOver(limit) { try await evictWhatIsHidden(under: limit) }
      // These cannot be fetched again, so none goes only to gain a margin.
      let entries = [Pile.entriesInGrace(at: trustedTime), .spareEntries, .keptEntries]
      for pile in entries where try await isOver(limit) {
        try await evict(pile, downTo: limit.bytesAfterEviction, under: limit)
      }
    }
    while try await usedBytes() > tolerated {
      if try await mergeIndexIfWorthIt(under: limit) { continue }
      guard try await isOver(limit), try await dropLargestLists() else { break }
    }
    if try await store.read({ try !$0.lists.leftOut().isEmpty }) {
      try await evict(.ordinaryResponses, downTo: limit.bytesWithRoomToSpare, under: limit)
    }
  }

  /// Returns whether it has. `target` is the size to get to, if that is below the limit.
  @discardableResult
  func mergeIndexIfWorthIt(under limit: SizeLimit, target: Int? = nil) async throws -> Bool {
    let isWorthIt = try await store.read { tables in
      let removedBytes = try tables.searchIndex.removedBytes
      guard removedBytes > 0 else { return false }
      return try limit.isIndexWorthMerging(
        removedBytes: removedBytes, entryBytes: tables.space.entryBytes(),
        isOver: tables.space.usedBytes() > target ?? limit.bytes)
    }
    if isWorthIt { try await store.mergeSearchIndex() }
    return isWorthIt
  }

  /// Whether the cache is over its limit even with the room that earlier evictions have left behind.
  private func isOver(_ limit: SizeLimit) async throws -> Bool {
    guard try await usedBytes() > limit.bytes else { return false }
    try await removeUnwanted()
    let removedBytes = try await store.read { try $0.searchIndex.removedBytes }
    if limit.isIndexWorthMergingBeforeLoss(removedBytes: removedBytes) {
      try await store.mergeSearchIndex()
    }
    return try await usedBytes() > limit.bytes
  }

  /// What has left the config. Its lists still remember their arrivals.
  private func evictWhatIsHidden(under limit: SizeLimit) async throws {
    let target = limit.bytesAfterEviction
    try await evict(.hiddenResponses, downTo: target, under: limit)
    try await evict(.hiddenEntries, downTo: target, under: limit)
    let lists = try await store.read { try $0.lists.keysOfRemovedWithEntries() }
    guard !lists.isEmpty, try await usedBytes() > target else { return }
    try await store.writeInSteps(lists, size: { _ in Self.sizeOfClosing }) { tables, lists in
      for key in lists { try tables.lists.reset(key) }
    }
    try await removeExpired()
    try await removeUnwanted()
    try await mergeIndexIfWorthIt(under: limit, target: target)
  }

  /// Removes the least recently used rows.
  ///
  /// Much of the room of entries and articles is in the search index, which gives it back only in a
  /// merge. Without allowing for that, far more of them would go than have to.
  private func evict(_ pile: Pile, downTo target: Int, under limit: SizeLimit) async throws {
    guard try await usedBytes() > target else { return }
    var rows = try await store.read { try $0.space.rows(of: pile) }[...]
    guard !rows.isEmpty else { return }
    let footprint =
      pile.kind == .responses ? nil : try await store.read { try $0.space.footprint() }
    while !rows.isEmpty {
      let enough = rows.prefix(covering: try await usedBytes() - target) { row in
        footprint?.bytes(forEntries: row.size) ?? row.size
      }
      guard !enough.isEmpty else { return }
      try await remove(enough, from: pile)
      rows = rows.dropFirst(enough.count)
      if footprint != nil { try await mergeIndexIfWorthIt(under: limit, target: target) }
    }
  }

  /// Returns false if there is none to drop.
  private func dropLargestLists() async throws -> Bool {
    let victims = try await store.read { try Occupancy(of: $0).victims }
    guard !victims.isEmpty else { return false }
    try await store.writeInSteps(victims, size: { _ in Self.sizeOfClosing }) {
      [now] tables, lists in
      for list in lists { try tables.leaveOut(list: list.key, size: list.size, at: now) }
    }
    report.droppedLists += victims.map(\.name)
    try await remove(.unwantedResponses)
    try await removeExpired()
    return true
  }

  private func usedBytes() async throws -> Int {
    try await store.read { try $0.space.usedBytes() }
  }
}
