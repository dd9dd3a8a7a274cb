import FoundationEssentials

/// A story, a video, a post: one thing that a source supplies. An unknown value is nil, never zero.
public struct Entry: Sendable, Hashable {
  /// What an entry is. Later releases may add kinds.
  public struct Kind: RawRepresentable, Sendable, Hashable {
    /// A Hacker News story.
    public static let story: Kind = Kind(rawValue: "story")
    /// A Hacker News job advertisement.
    public static let job: Kind = Kind(rawValue: "job")
    /// A Hacker News poll.
    public static let poll: Kind = Kind(rawValue: "poll")
    /// A Hacker News profile. Its `score` is the karma.
    public static let user: Kind = Kind(rawValue: "user")
    /// A YouTube video. Its `score` is the number of likes.
    public static let video: Kind = Kind(rawValue: "video")
    /// A YouTube channel. Its `score` is the number of subscribers.
    public static let channel: Kind = Kind(rawValue: "channel")
    /// An entry of a feed.
    public static let post: Kind = Kind(rawValue: "post")
    /// An item of a JSON API.
    public static let item: Kind = Kind(rawValue: "item")
    /// A URL whose body is read with `CacheReader.response(for:source:)`.
    public static let url: Kind = Kind(rawValue: "url")

    /// The kind as the SQL views spell it.
    public let rawValue: String

    /// Makes a kind from its spelling.
    public init(rawValue: String) { self.rawValue = rawValue }
  }

  /// The name of the source in the worker's config.
  public let source: String
  /// Unique within the source, and stable across refreshes.
  public package(set) var id: String
  /// What this is.
  public let kind: Kind
  /// Plain text.
  public var title: String?
  /// An absolute http or https URL.
  public var url: String?
  /// The author's or the channel's name.
  public var author: String?
  /// The content as plain text.
  public var text: String?
  /// The content as the source's markup. It is untrusted: sanitise it before showing it in a
  /// browser.
  public var html: String?
  /// When the source says that it was published.
  public var publishedAt: Date?
  /// An absolute http or https URL, for `CacheReader.image(at:)`.
  public var imageURL: String?
  /// Points, likes or the like; see `Kind`.
  public var score: Int?
  /// The number of comments at the source.
  public var commentCount: Int?
  /// A JSON object with whatever has no property of its own.
  public var details: String = "{}"
  /// When the worker first stored it.
  public let firstSeenAt: Date
  /// When the origin last confirmed it.
  public let refreshedAt: Date
  /// When the worker last found another title or body. Nil if it never has.
  package var editedAt: Date?
  /// For an item of a JSON API, the name of the list that has brought it.
  package var origin: String?
}

extension Entry {
  /// That of a JSON API's single object, if it has none.
  package static let idOfOnlyItem = "item"

  /// Makes an entry with no content, as a start for previews and tests.
  public init(
    source: String = "", id: String, kind: Kind, firstSeenAt: Date = .distantPast,
    refreshedAt: Date = .distantPast
  ) {
    self.source = source
    self.id = id
    self.kind = kind
    self.firstSeenAt = firstSeenAt
    self.refreshedAt = refreshedAt
  }

  /// The address of its page at Hacker News, if it is an item there. It is the only link that an Ask HN
  /// has.
  public var discussionURL: String? {
    guard [.story, .job, .poll].contains(kind), let number = Int(id) else { return nil }
    return "https://news.ycombinator.com/item?id=\(number)"
  }
}
