import SyncCore
import SyncSources
import SyncStore

/// What fetched entries change about the stored ones. The later fetch wins.
struct EntryDiff {
  struct Change {
    let key: Int
    let draft: Draft
  }

  private(set) var added: [Draft] = []
  private(set) var changed: [Change] = []
  /// The keys of the stored entries that the origin still has, by the latest fetch that says so.
  private(set) var confirmed: [FetchNumber: [Int]] = [:]

  /// No two drafts have the same id. `jobFetch` is the number of those that have none.
  init(_ drafts: [Draft], stored: [String: StoredEntry], jobFetch: FetchNumber) {
    for draft in drafts {
      guard let entry = stored[draft.entry.id] else {
        added.append(draft)
        continue
      }
      let fetchNumber = draft.fetchNumber ?? jobFetch
      let isOvertaken = entry.fetchNumber > fetchNumber
      if entry.checksum != draft.checksum, !isOvertaken {
        changed.append(Change(key: entry.key, draft: draft))
      }
      confirmed[max(entry.fetchNumber, fetchNumber), default: []].append(entry.key)
    }
  }
}

extension ThreadTable.Summary {
  init(_ thread: Draft.Thread, on draft: Draft, jobFetch: FetchNumber) {
    var checksum = Checksum()
    for comment in thread.comments {
      checksum.add(comment.id)
      checksum.add(comment.depth)
      checksum.add(comment.isRemoved ? 1 : 0)
      checksum.add(comment.author)
      checksum.add(comment.html)
    }
    self.init(
      checksum: checksum.value,
      isTruncated: thread.isTruncated,
      hasHoles: thread.hasHoles,
      storyCommentCount: draft.entry.commentCount,
      fetchNumber: draft.fetchNumber ?? jobFetch)
  }

  /// A thread with holes replaces only another with holes.
  func replaces(_ stored: Self) -> Bool {
    fetchNumber >= stored.fetchNumber && (!hasHoles || stored.hasHoles)
  }
}
