import SyncStore

// What goes when the cache is over `max_size`.
//
// Nothing is evicted on insert: that would give no hits at all when 1,001 URLs cycle through 1,000
// places.
extension Sweeper {
  /// Whole lists come after these.
  private static let evictionOrder: [Pile] = [
    .images, .ordinaryResponses, .savedArticles, .spareEntries, .keptEntries(ofLists: nil),
  ]

  /// Evicts what lists can do without. Lists go only while more than `tolerated` bytes are in use.
  func fit(within limit: SizeLimit, tolerating tolerated: Int) async throws {
    if try await usedBytes() > limit.bytes {
      try await forgetExcessArrivals()
      for pile in Self.evictionOrder { try await evict(pile, downTo: limit.bytesAfterEviction) }
    }
    while try await usedBytes() > tolerated {
      if try await mergeIndexIfWorthIt(under: limit) { continue }
      guard try await dropLargestLists() else { break }
    }
    if try await store.read({ try !$0.lists.leftOut().isEmpty }) {
      try await evict(.ordinaryResponses, downTo: limit.bytesWithRoomToSpare)
    }
  }

  /// Returns whether it has.
  @discardableResult
  func mergeIndexIfWorthIt(under limit: SizeLimit) async throws -> Bool {
    let isWorthIt = try await store.read { tables in
      let removedBytes = try tables.searchIndex.removedBytes
      guard removedBytes > 0 else { return false }
      return try limit.isIndexWorthMerging(
        removedBytes: removedBytes, entryBytes: tables.space.entryBytes(),
        isOver: tables.space.usedBytes() > limit.bytes)
    }
    if isWorthIt { try await store.mergeSearchIndex() }
    return isWorthIt
  }

  /// Removes the least recently used rows.
  private func evict(_ pile: Pile, downTo target: Int) async throws {
    guard try await usedBytes() > target else { return }
    var rows = try await store.read { try $0.space.rows(of: pile) }[...]
    while !rows.isEmpty {
      let enough = rows.prefix(covering: try await usedBytes() - target, by: \.size)
      guard !enough.isEmpty else { return }
      try await remove(enough, from: pile)
      rows = rows.dropFirst(enough.count)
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
