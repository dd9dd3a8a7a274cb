/// The marks that follow from `max_size`, in the bytes that are in use.
///
/// They lie apart, so that a cache at its limit does a piece of work now and then rather than a
/// little undoing of the last in each cycle.
struct SizeLimit: Sendable {
  private static let mostRoomForLog = 65536

  let maxSize: Int

  init(_ maxSize: Int) {
    self.maxSize = maxSize
  }

  /// What pruning leaves at most.
  var bytes: Int { maxSize - min(maxSize / 16, Self.mostRoomForLog) }

  /// Until a cycle has ended, lists are dropped only beyond this.
  var bytesDuringCycle: Int { share(percent: 103) }

  /// How far eviction goes, once it has begun.
  var bytesAfterEviction: Int { share(percent: 95) }

  /// Beyond this, nothing is added that would only push out something else: no image, no body
  /// that a list can do without, and no list that has been left out.
  var bytesWithRoomToSpare: Int { share(percent: 90) }

  /// The entries that one transaction takes. They are in the log too until the next checkpoint.
  var bytesPerCommit: Int { min(maxSize / 32, 12_000_000) }

  func hasRoomToSpare(at usedBytes: Int) -> Bool { usedBytes < bytesWithRoomToSpare }

  /// A merge rewrites the whole search index. So it waits until a good part of that is waste, or
  /// until the waste would cost a list its place.
  func isIndexWorthMerging(removedBytes: Int, entryBytes: Int, isOver: Bool) -> Bool {
    let leastRemovedBytes = 100_000
    if isOver, removedBytes > maxSize / 16 { return true }
    return removedBytes > max(leastRemovedBytes, entryBytes / 3)
  }

  /// Before anything goes that cannot be fetched again, far less waste is worth a merge.
  func isIndexWorthMergingBeforeLoss(removedBytes: Int) -> Bool { removedBytes > maxSize / 200 }

  private func share(percent: Int) -> Int { bytes / 100 * percent }
}
