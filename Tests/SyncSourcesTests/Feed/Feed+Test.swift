import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import Testing

extension Feed {
  /// As from `https://example.com/blog/feed`, with a secret in its query.
  init(_ text: String) throws {
    let url = try #require(WebURL("https://example.com/blog/feed?token=hidden"))
    try self.init(Array(text.utf8), charset: nil, url: url)
  }

  init(rss content: String) throws {
    try self.init("<rss><channel><title>T</title>\(content)</channel></rss>")
  }

  var entries: [Entry] { posts.drafts.entries }

  /// Why a document is refused.
  static func problem(with text: String) -> String {
    Result { try Feed(text) }.failure?.description ?? "no failure"
  }
}

extension Entry {
  /// `channel` is what the feed says before it.
  static func rssItem(_ content: String, channel: String = "") throws -> Entry {
    try #require(try Feed(rss: "\(channel)<item>\(content)</item>").entries.first)
  }

  static func atomEntry(_ content: String, feed: String = "") throws -> Entry {
    let text = "<feed xmlns='http://www.w3.org/2005/Atom'>\(feed)<entry>\(content)</entry></feed>"
    return try #require(try Feed(text).entries.first)
  }

  var categories: [String]? { JSON(text: details)?["categories"].array?.compactMap(\.string) }

  func detail(_ key: String) -> String? { JSON(text: details)?[key].string }
}
