import SyncCache
import SyncCore

/// An entry as a source has made it.
package struct Draft: Sendable {
  package struct Thread: Sendable {
    package let comments: [Comment]
    /// Comments are missing, for whatever reason.
    package let isTruncated: Bool
    /// Some comments failed to load, so a stored thread may be better than this one.
    package let hasHoles: Bool
  }

  package private(set) var entry: Entry
  package let checksum: Int
  /// The fetch that brought it. Without one, it counts as being as old as its job.
  package let fetchNumber: FetchNumber?
  /// Nil leaves any stored thread as it is.
  package var thread: Thread?

  package init(_ entry: Entry, fetchNumber: FetchNumber? = nil) {
    self.entry = entry
    self.fetchNumber = fetchNumber
    checksum = entry.checksum
  }

  package func renamed(_ id: String) -> Draft {
    var draft = self
    draft.entry.id = id
    return draft
  }
}

extension Entry {
  /// Tells apart entries whose origin gives them no id, or the same one. It is part of stored ids.
  package var fingerprint: String {
    var sum = Checksum()
    sum.add(url)
    sum.add(title ?? html ?? text)
    sum.add(publishedAt?.unixSeconds)
    return sum.hex
  }
}
