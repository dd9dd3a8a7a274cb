import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a list is to hold after a batch.
struct ListDiff {
  /// In order, and each once.
  private(set) var ids: [String]
  /// Those of them that were fetched.
  private(set) var drafts: [Draft] = []
  /// The first expiry among the stored copies that stand in for unconfirmed entries. A list never
  /// outlives one of its entries, so that expiry cannot make a hole in it.
  private(set) var earliestExpiry = Date.distantFuture

  /// `kept` are the ids that the batch follows. A stored copy stands in only if it lasts beyond
  /// `leastExpiry`.
  init(
    _ items: [Batch.Item], after kept: [String], stored: [String: StoredEntry], leastExpiry: Date
  ) throws {
    ids = kept
    var seen = Set(kept)
    seen.reserveCapacity(kept.count + items.count)
    var hasAnyEntry = false
    for item in items {
      let standInExpiry = item.draft == nil ? stored[item.id]?.expiresAt : nil
      guard item.draft != nil || standInExpiry ?? .distantPast > leastExpiry else { continue }
      hasAnyEntry = true
      guard seen.insert(item.id).inserted else { continue }
      ids.append(item.id)
      if let draft = item.draft { drafts.append(draft) }
      if let standInExpiry { earliestExpiry = min(earliestExpiry, standInExpiry) }
    }
    if !hasAnyEntry, let first = items.first {
      throw Failure.invalidData(
        "the origin has none of the entries that it lists, such as \(first.id)")
    }
    try Batch.check(count: ids.count)
  }
}
