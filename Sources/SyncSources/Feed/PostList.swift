import SyncCore

/// The posts of one feed as they are read. Converting HTML is most of that work, so it is left out
/// for a post that is on the stored list just as it is.
package struct PostList: Sendable {
  /// In bytes. Shorter HTML is converted sooner than it is looked up.
  private static let leastCostlyLength = 200

  package private(set) var drafts: DraftList
  private let idPrefix: String
  /// The checksums of entries, by those of the posts that they were made of.
  private var earlierChecksums: [Int: Int] = [:]
  private var checksums: [(post: Int, entry: Int)] = []

  /// `outline` is that of the stored list, by the same decoder.
  init(documentSize: Int, idPrefix: String, outline: String?) {
    drafts = DraftList(documentSize: documentSize)
    self.idPrefix = idPrefix
    var numbers = (outline?.words ?? []).compactMap { Int($0) }[...]
    while let post = numbers.popFirst(), let entry = numbers.popFirst() {
      earlierChecksums[post] = entry
    }
  }

  package var outline: String {
    checksums.map { "\($0.post) \($0.entry)" }.joined(separator: " ")
  }

  mutating func add(_ post: Post, in feed: FeedHead) throws {
    guard post.html?.utf8.count ?? 0 >= Self.leastCostlyLength else {
      return try drafts.add(post.entry(in: feed, idPrefix: idPrefix))
    }
    let sketch = post.sketch(in: feed, idPrefix: idPrefix)
    let known = earlierChecksums[sketch.checksum].map { Draft(sketch: sketch.entry, checksum: $0) }
    let draft = known ?? Draft(post.entry(in: feed, idPrefix: idPrefix))
    checksums.append((sketch.checksum, draft.checksum))
    try drafts.add(draft)
  }
}
