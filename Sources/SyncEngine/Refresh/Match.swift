import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a source says of an entry, beside what is stored for it. The later fetch wins.
///
/// `jobFetch` is the number for a draft that has none of its own.
struct Match {
  let item: Batch.Item
  let stored: StoredEntry?

  /// Whether a later fetch has stored other content.
  func isOvertaken(since jobFetch: FetchNumber) -> Bool {
    guard let stored, let draft = item.draft else { return false }
    return stored.checksum != draft.checksum && stored.fetchNumber > draft.fetchNumber ?? jobFetch
  }

  /// The content that is to replace the stored one.
  func edit(since jobFetch: FetchNumber) -> (key: Int, draft: Draft)? {
    guard let stored, let draft = item.draft, stored.checksum != draft.checksum,
      !isOvertaken(since: jobFetch)
    else { return nil }
    return (stored.key, draft)
  }

  /// The latest fetch that says that the origin still has the stored entry.
  func confirmation(since jobFetch: FetchNumber) -> (key: Int, fetchNumber: FetchNumber)? {
    guard let stored, item.isConfirmed else { return nil }
    return (stored.key, max(stored.fetchNumber, item.draft?.fetchNumber ?? jobFetch))
  }
}

extension [Match] {
  /// Leaves those that go on their list, each once. `earlier` are the entries that they follow. A
  /// stored copy stands in for an unconfirmed entry only if it lasts beyond `leastExpiry`.
  mutating func keepListable(after earlier: [StoredEntry], leastExpiry: Date) throws {
    func isAvailable(_ match: Match) -> Bool {
      match.item.isConfirmed || match.stored?.expiresAt ?? .distantPast > leastExpiry
    }
    if let id = first?.item.id, !contains(where: isAvailable) {
      throw Failure.invalidData("the origin has none of the entries that it lists, such as \(id)")
    }
    var seen = Set(earlier.map(\.id))
    seen.reserveCapacity(earlier.count + count)
    removeAll { !isAvailable($0) || !seen.insert($0.item.id).inserted }
    try Batch.check(count: earlier.count + count)
  }

  /// A list never outlives one of its entries, so that expiry cannot make a hole in it.
  var firstExpiryOfStandIns: Date {
    lazy.filter { !$0.item.isConfirmed }.compactMap(\.stored?.expiresAt).min() ?? .distantFuture
  }
}
