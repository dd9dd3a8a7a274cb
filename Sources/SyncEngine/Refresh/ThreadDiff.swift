import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// What fetched comments change about a stored thread. One that is as it was keeps its slot, and is
/// neither written nor indexed again.
struct ThreadDiff {
  typealias Slotted = CommentTable.Slotted

  /// Those that have gone or changed.
  let removed: [Slotted]
  /// Those that are new or changed.
  private(set) var added: [Slotted] = []
  /// All of the new thread, in its order.
  private(set) var order: [Slotted] = []

  init(stored: [Slotted], fetched: [Comment]) {
    let fetchedByID = Dictionary(fetched.map { ($0.id, $0) }) { first, _ in first }
    removed = stored.filter { fetchedByID[$0.comment.id] != $0.comment }
    let kept = stored.filter { fetchedByID[$0.comment.id] == $0.comment }
    let slotsByID = Dictionary(kept.map { ($0.comment.id, $0.slot) }) { first, _ in first }
    let takenSlots = Set(kept.map(\.slot))
    // The lowest free slots are used, so none is ever higher than the longest thread.
    var freeSlot = 0
    for comment in fetched {
      if let slot = slotsByID[comment.id] {
        order.append(Slotted(slot: slot, comment: comment))
        continue
      }
      repeat { freeSlot += 1 } while takenSlots.contains(freeSlot)
      added.append(Slotted(slot: freeSlot, comment: comment))
      order.append(Slotted(slot: freeSlot, comment: comment))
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
      outline: thread.state.outline,
      note: thread.state.note,
      fetchNumber: draft.fetchNumber ?? jobFetch)
  }

  /// A thread with holes replaces only another with holes.
  func replaces(_ stored: Self) -> Bool {
    fetchNumber >= stored.fetchNumber && (!hasHoles || stored.hasHoles)
  }
}
