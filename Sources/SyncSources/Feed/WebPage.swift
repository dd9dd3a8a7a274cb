import SyncCore
import SyncHTTP

/// An HTML page that came where a feed was expected.
struct WebPage {
  private static let pageStarts = ["<!doctype html", "<html", "<head", "<body"]
  private static let feedStarts = ["<rss", "<feed", "<rdf"]
  private static let feedTypes = [
    "application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml",
  ]
  private static let startSearchLength = 65_536
  private static let linkSearchLength = 1_000_000

  private let bytes: [UInt8]

  /// Nil unless the document starts like a page before it starts like a feed.
  init?(_ bytes: [UInt8]) {
    let start = ArraySlice(bytes.prefix(Self.startSearchLength).map(\.lowercased))
    guard let pageOffset = Self.pageStarts.compactMap(start.offset(of:)).min() else { return nil }
    let feedOffsets = Self.feedStarts.compactMap(start.offset(of:))
    guard feedOffsets.allSatisfy({ $0 > pageOffset }) else { return nil }
    self.bytes = bytes
  }

  /// The first feed that the page links to.
  func feedLink(base: WebURL) -> String? {
    let markup = String(utf8: bytes.prefix(Self.linkSearchLength))
    guard let root = MarkupParser.html(markup) else { return nil }
    let link = root.descendants("link").first(where: Self.isFeedLink)
    return link?["href"].flatMap(base.link)
  }

  private static func isFeedLink(_ link: Element) -> Bool {
    guard let type = link["type"] else { return false }
    return feedTypes.contains(type.lowercased())
  }
}
