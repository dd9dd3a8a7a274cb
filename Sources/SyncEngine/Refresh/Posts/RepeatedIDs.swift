import SyncCache
import SyncSources

/// Gives entries that share an id one each, in a way that does not depend on their order.
///
/// The one that is stored under the id keeps it. The others add their fingerprint, and keep that
/// once they have it.
struct RepeatedIDs {
  private let items: [Batch.Item]
  /// For each id that different entries share, the fingerprint of the last: a feed's oldest post.
  private var oldest: [String: String] = [:]

  init(_ items: [Batch.Item]) {
    self.items = items
    var firstIndices = [String: Int](minimumCapacity: items.count)
    // The first post may be large, and any number may repeat its id.
    var firstFingerprints: [Int: String] = [:]
    for (index, item) in items.enumerated() {
      guard let firstIndex = firstIndices[item.id] else {
        firstIndices[item.id] = index
        continue
      }
      if firstFingerprints[firstIndex] == nil {
        firstFingerprints[firstIndex] = items[firstIndex].draft?.fingerprint
      }
      let fingerprint = item.draft?.fingerprint
      if fingerprint != firstFingerprints[firstIndex] { oldest[item.id] = fingerprint }
    }
  }

  var isEmpty: Bool { oldest.isEmpty }

  /// The items, with ids that differ wherever the entries do. Both closures take an id.
  ///
  /// `isStored` is asked for nearly every item, so it must not read the stored entry.
  /// `storedFingerprint` has to read it, so it is asked only once for each shared id.
  func resolved(
    isStored: (String) throws -> Bool, storedFingerprint: (String) throws -> String?
  ) rethrows -> [Batch.Item] {
    var owners = oldest
    for id in oldest.keys {
      if let stored = try storedFingerprint(id) { owners[id] = stored }
    }
    return try items.map { item in
      guard let draft = item.draft else { return item }
      let fingerprint = draft.fingerprint
      let markedID = "\(item.id)#\(fingerprint)"
      let isOwner = owners[item.id, default: fingerprint] == fingerprint
      let keepsPlainID = try isOwner && !isStored(markedID)
      return keepsPlainID ? item : item.renamed(markedID)
    }
  }
}
