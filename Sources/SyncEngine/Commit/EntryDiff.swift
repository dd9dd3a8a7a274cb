import SyncCore
import SyncSources
import SyncStore

/// What fetched entries change about the stored ones. The later fetch wins.
struct EntryDiff {
  struct Change {
    let key: Int
    let draft: Draft
  }

  private(set) var changed: [Change] = []
  /// The keys of the entries that the origin still has, by the latest fetch that says so.
  private(set) var confirmed: [FetchNumber: [Int]] = [:]

  /// `jobFetch` is the number of the drafts that have none of their own.
  init(_ matches: [Match], jobFetch: FetchNumber) {
    for match in matches {
      guard let stored = match.stored, case .confirmed(let draft) = match.item else { continue }
      let fetchNumber = draft.fetchNumber ?? jobFetch
      let isOvertaken = stored.fetchNumber > fetchNumber
      if stored.checksum != draft.checksum, !isOvertaken {
        changed.append(Change(key: stored.key, draft: draft))
      }
      confirmed[max(stored.fetchNumber, fetchNumber), default: []].append(stored.key)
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
