import SyncCore
import SyncSources
import SyncStore

/// What fetched entries change about the stored ones. The later fetch wins.
struct EntryDiff {
  struct Change {
    let key: Int
    let draft: Draft
  }

  private let matches: [Match]
  private let jobFetch: FetchNumber

  /// `jobFetch` is the number of the drafts that have none of their own.
  init(_ matches: [Match], jobFetch: FetchNumber) {
    self.matches = matches
    self.jobFetch = jobFetch
  }

  /// Lazy, since it may be all of a long list.
  var changed: some Collection<Change> {
    matches.lazy.compactMap { match in
      guard let stored = match.stored, let draft = match.item.draft else { return nil }
      if stored.checksum == draft.checksum || isOvertaken(match) { return nil }
      return Change(key: stored.key, draft: draft)
    }
  }

  /// Whether a later fetch has stored other content for any of them.
  var hasOvertaken: Bool { matches.contains(where: isOvertaken) }

  /// The keys of the entries that the origin still has, by the latest fetch that says so.
  var confirmed: [FetchNumber: [Int]] {
    var keys: [FetchNumber: [Int]] = [:]
    for match in matches {
      guard let stored = match.stored, match.item.isConfirmed else { continue }
      let fetchNumber = match.item.draft?.fetchNumber ?? jobFetch
      keys[max(stored.fetchNumber, fetchNumber), default: []].append(stored.key)
    }
    return keys
  }

  private func isOvertaken(_ match: Match) -> Bool {
    guard let stored = match.stored, let draft = match.item.draft else { return false }
    return stored.checksum != draft.checksum && stored.fetchNumber > draft.fetchNumber ?? jobFetch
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
      outline: thread.outline,
      fetchNumber: draft.fetchNumber ?? jobFetch)
  }

  /// A thread with holes replaces only another with holes.
  func replaces(_ stored: Self) -> Bool {
    fetchNumber >= stored.fetchNumber && (!hasHoles || stored.hasHoles)
  }
}
