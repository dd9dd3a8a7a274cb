import SyncCache
import SyncCore

/// An entry as a source has made it.
package struct Draft: Sendable {
  package struct Thread: Sendable {
    /// What its source is handed at the next load.
    package struct State: Sendable {
      /// A checksum of what the entry says of its comments. While that stays the same, they need not
      /// be loaded again. Nil if they are likely to change without it.
      package let outline: Int?
      package let note: String?

      package init(outline: Int?, note: String?) {
        self.outline = outline
        self.note = note
      }
    }

    /// An edit changes no outline, so a thread is read whole after this long in any case.
    package static let longestRest = Duration.hours(1)

    package let comments: [Comment]
    /// Comments are missing, for whatever reason.
    package let isTruncated: Bool
    /// Some comments failed to load, so a stored thread may be better than this one.
    package let hasHoles: Bool
    /// Otherwise, some of its comments are taken from the stored thread.
    package let wasReadWhole: Bool
    package let state: State
  }

  private enum Content: Sendable {
    indirect case whole(Entry)
    case packed(PackedEntry)
    indirect case sketch(Entry)
  }

  package private(set) var id: String
  private var content: Content
  package let checksum: Int
  /// The fetch that brought it. Without one, it counts as being as old as its job.
  package let fetchNumber: FetchNumber?
  /// Nil leaves any stored thread as it is.
  package var thread: Thread?

  package init(_ entry: Entry, fetchNumber: FetchNumber? = nil) {
    id = entry.id
    content = .whole(entry)
    self.fetchNumber = fetchNumber
    checksum = entry.checksum
  }

  /// For a post that is costly to make, and is on the stored list with this checksum. The sketch has
  /// its id and its fingerprint, and must never be stored.
  init(sketch: Entry, checksum: Int) {
    id = sketch.id
    content = .sketch(sketch)
    fetchNumber = nil
    self.checksum = checksum
  }

  package var entry: Entry {
    var entry =
      switch content {
      case .packed(let packed): packed.entry(id: id)
      case .whole(let entry), .sketch(let entry): entry
      }
    entry.id = id
    return entry
  }

  package var isSketch: Bool {
    if case .sketch = content { true } else { false }
  }

  package var fingerprint: String { entry.fingerprint }

  /// About the bytes that it takes when it is stored.
  var size: Int {
    let threadSize = thread?.comments.reduce(0) { $0 + $1.storedSize } ?? 0
    switch content {
    case .packed(let packed): return packed.size + id.utf8.count + threadSize
    case .whole(let entry), .sketch(let entry): return entry.storedSize + threadSize
    }
  }

  package func renamed(_ id: String) -> Draft {
    var draft = self
    draft.id = id
    return draft
  }

  /// Takes less memory from now on, and longer to give its entry.
  mutating func pack() {
    if case .whole(let entry) = content { content = .packed(PackedEntry(entry)) }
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
