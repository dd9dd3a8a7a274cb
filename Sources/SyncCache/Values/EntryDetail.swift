import FoundationEssentials

/// One entry, with all that is stored for it.
public struct EntryDetail: Sendable {
  /// The entry itself.
  public internal(set) var entry: Entry
  /// A story's comments, if they have been loaded.
  public internal(set) var thread: CommentThread?
  /// The article of the page that the entry links to, if it has been saved.
  public internal(set) var article: Article?
  /// Why the article is not there, if it has been tried: the page's status, its content type or
  /// robots.txt, for example.
  public internal(set) var articleError: String?
  /// Where this was found.
  public internal(set) var tier: Tier = .disk
  /// The time since the origin last confirmed the entry.
  public internal(set) var age: Duration = .zero
  /// Whether a refresh is overdue, or the story's comment count has changed since its thread was
  /// loaded.
  public internal(set) var isStale: Bool = false

  let staleAt: Date
  /// When the entry or its thread expires, whichever is first.
  let validUntil: Date
  var isThreadBehind = false
}

/// The comments on a story.
public struct CommentThread: Sendable, Hashable {
  /// In display order: each comment is followed by its replies.
  public let comments: [Comment]
  /// Whether comments are missing: `max_comments` was reached, some could not be fetched, or more
  /// have been written since.
  public let isTruncated: Bool

  package init(comments: [Comment], isTruncated: Bool) {
    self.comments = comments
    self.isTruncated = isTruncated
  }
}

/// A comment on a Hacker News story.
public struct Comment: Sendable, Hashable, Identifiable {
  /// The item's number.
  public let id: Int
  /// The comment that this answers, or the story.
  public let parentID: Int
  /// Zero for an answer to the story itself.
  public let depth: Int
  /// Whether this only holds the place of a deleted or dead comment.
  public package(set) var isRemoved: Bool = false
  /// The user's name.
  public package(set) var author: String?
  /// The comment as plain text.
  public package(set) var text: String?
  /// The comment as untrusted markup.
  public package(set) var html: String?
  /// When it was written.
  public package(set) var publishedAt: Date?

  package init(id: Int, parentID: Int, depth: Int) {
    self.id = id
    self.parentID = parentID
    self.depth = depth
  }
}
