import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// Which of a batch's entries go on its list.
struct ListDiff {
  /// In order, and each once.
  let listed: [Match]
  /// The first expiry among the stored copies that stand in for unconfirmed entries. A list never
  /// outlives one of its entries, so that expiry cannot make a hole in it.
  let earliestExpiry: Date

  /// `earlier` are the entries that the batch follows. A stored copy stands in only if it lasts
  /// beyond `leastExpiry`.
  init(_ matches: consuming [Match], after earlier: [StoredEntry], leastExpiry: Date) throws {
    func isAvailable(_ match: Match) -> Bool {
      match.item.isConfirmed || match.hasCopy(lastingBeyond: leastExpiry)
    }
    if let id = matches.first?.item.id, !matches.contains(where: isAvailable) {
      throw Failure.invalidData("the origin has none of the entries that it lists, such as \(id)")
    }
    var seen = Set(earlier.map(\.id))
    seen.reserveCapacity(earlier.count + matches.count)
    var listed = consume matches
    listed.removeAll { !isAvailable($0) || !seen.insert($0.item.id).inserted }
    self.listed = listed
    let standIns = listed.filter { !$0.item.isConfirmed }.compactMap(\.stored)
    earliestExpiry = standIns.map(\.expiresAt).min() ?? .distantFuture
    try Batch.check(count: earlier.count + listed.count)
  }
}
