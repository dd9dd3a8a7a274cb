import SyncStore

/// What goes when the cache is over `max_size`.
///
/// Nothing is evicted on insert: that would give no hits at all when 1,001 URLs cycle through
/// 1,000 places.
enum Eviction {
  /// Whole lists come after these, the largest first, since one that can never fit must not take
  /// the others with it.
  static let order: [Space.Evictable] = [.images, .responses, .unlistedEntries]

  private static let mostRoomForLog = 65536

  static func isOverSize(usedBytes: Int, limits: Limits) -> Bool {
    let roomForLog = min(limits.maxSize / 16, mostRoomForLog)
    return usedBytes > limits.maxSize - roomForLog
  }

  /// Images are the first to go, so near the limit a new one would only push out another.
  static func hasRoomForImage(usedBytes: Int, limits: Limits) -> Bool {
    usedBytes < limits.maxSize / 10 * 9
  }

  /// How many entries go before the size is looked at again. That takes a merge of the search
  /// index, which is too slow to do for each.
  static func nextStep(after step: Int, entriesLeft: Int) -> Int {
    max(step * 2, entriesLeft / 16)
  }

  static func isIndexWorthMerging(deletedEntries: Int, entriesLeft: Int) -> Bool {
    deletedEntries > max(1000, entriesLeft / 2)
  }
}
