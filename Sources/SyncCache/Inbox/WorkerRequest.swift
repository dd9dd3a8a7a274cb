/// Something that a reader asks of the worker. Requests name lists and ids, never URLs.
public struct WorkerRequest: Sendable, Hashable {
  /// The raw values are the inbox format.
  package enum Kind: String, Sendable {
    case refresh
    case more
    case entry
    case image
    case cancelImage = "cancel_image"
    case article
    case cancelArticle = "cancel_article"
    /// `syncworker once` beside a daemon. An empty name stands for all lists.
    case once
    /// A reader has found the file damaged.
    case verify
  }

  package let kind: Kind
  /// A list or a source.
  package let name: String
  package let id: String

  package init(_ kind: Kind, name: String = "", id: String = "") {
    self.kind = kind
    self.name = name
    self.id = id
  }

  /// Refreshes a list, or all lists of a source. Each returns to its configured number of pages.
  public static func refresh(_ name: String) -> WorkerRequest {
    WorkerRequest(.refresh, name: name)
  }

  /// Appends the next page to a list.
  public static func more(_ list: String) -> WorkerRequest { WorkerRequest(.more, name: list) }

  /// Fetches one entry: a story with its comments by its number, `user:NAME`, a video's id, or
  /// `channel:UC…`. Where its source has `articles`, this gets its article too, and then also works
  /// for the stored entries of a feed or a JSON API.
  public static func entry(source: String, id: String) -> WorkerRequest {
    WorkerRequest(.entry, name: source, id: id)
  }

  /// Fetches an entry's image, even if an earlier attempt has failed. Its source, or a filter that
  /// shows it, must have `images` set.
  public static func image(of entry: Entry) -> WorkerRequest {
    WorkerRequest(.image, name: entry.source, id: entry.id)
  }

  /// Fetches an entry's article, even if an earlier attempt has failed. Its source, or a filter that
  /// shows it, must have `articles` set.
  public static func article(of entry: Entry) -> WorkerRequest {
    WorkerRequest(.article, name: entry.source, id: entry.id)
  }
}
