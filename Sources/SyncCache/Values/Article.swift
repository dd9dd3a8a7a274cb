import FoundationEssentials

/// The main content of the page that an entry links to, without what the site has put around it.
///
/// ```swift
/// if let article = try cache.entry(source: "hn", id: "8863")?.article { print(article.text) }
/// ```
public struct Article: Sendable, Hashable {
  /// The entry's `url`.
  public package(set) var url: String
  /// As the page gives it, which need not be as the entry does.
  public let title: String?
  /// As the page names them.
  public let author: String?
  /// The body as plain text, in paragraphs. It has neither the title nor the captions.
  public let text: String
  /// The body as markup that is safe to show: it has only a few elements and attributes, and only
  /// absolute http and https addresses. `CacheReader.image(at:)` has the pictures that are saved.
  public let html: String
  /// The words in `text`. In Chinese and Japanese, each character counts as one.
  public let wordCount: Int
  /// When the page was fetched.
  public let fetchedAt: Date

  package init(
    url: String, title: String?, author: String?, text: String, html: String, wordCount: Int,
    fetchedAt: Date
  ) {
    self.url = url
    self.title = title
    self.author = author
    self.text = text
    self.html = html
    self.wordCount = wordCount
    self.fetchedAt = fetchedAt
  }
}
