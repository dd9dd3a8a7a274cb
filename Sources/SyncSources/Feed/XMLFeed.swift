import SyncCore
import SyncHTTP

/// RSS 2.0, RSS 1.0 and Atom. Publishers mix their vocabularies, so one reader takes all three.
enum XMLFeed {
  enum Format {
    case atom
    case rss
  }

  private static let rssRootNames = ["rss", "rdf:rdf"]

  static func read(_ root: Element, base: WebURL) throws -> FeedDocument {
    let rootBase = root.base(within: base)
    if root.name == "feed" {
      return try read(root, items: root.children("entry"), format: .atom, base: rootBase)
    }
    let isRSS = rssRootNames.contains(root.name.lowercased())
    guard isRSS, let channel = root.children("channel").first else {
      let rootName = root.name.shortened(to: 40)
      throw Failure.invalidData("not a feed: the document starts with <\(rootName)>")
    }
    // RSS 1.0 has its items beside the channel.
    let items = channel.children("item") + root.children("item")
    return try read(channel, items: items, format: .rss, base: channel.base(within: rootBase))
  }

  private static func read(
    _ channel: Element,
    items: [Element],
    format: Format,
    base: WebURL
  ) throws -> FeedDocument {
    try Batch.check(count: items.count)
    let feedAuthor = author(of: channel)
    let posts = items.map { element in
      XMLFeedItem(element, format: format, feedBase: base).post(feedAuthor: feedAuthor)
    }
    return FeedDocument(title: title(of: channel, format: format), posts: posts)
  }

  /// The title of a feed or of an item.
  static func title(of element: Element, format: Format) -> String? {
    guard let title = element.first("title", "dc:title"), let text = title.text else { return nil }
    // Atom says whether a title is markup. RSS does not: there, only a closing tag tells `<b>x</b>`
    // from `Vec<T>`.
    let isMarkup =
      switch format {
      case .atom: title["type"]?.hasSuffix("html") == true
      case .rss: text.contains("</")
      }
    if format == .rss, !isMarkup { return PlainText.line(text) }
    let isEscapedMarkup = isMarkup && title.children.isEmpty
    let plainText = isEscapedMarkup ? PlainText.from(html: text) : text
    return plainText?.words.joined(separator: " ")
  }

  /// The author of a feed or of an item.
  static func author(of element: Element) -> String? {
    guard let author = element.first("dc:creator", "author", "itunes:author") else { return nil }
    let name = author.first("name") ?? author
    guard let text = name.text else { return nil }
    return PlainText.line(nameAfterEmailAddress(in: text) ?? text)
  }

  /// RSS writes "ann@example.com (Ann Lee)".
  private static func nameAfterEmailAddress(in text: String) -> String? {
    let (address, rest) = text.cut(at: "(")
    guard address.utf8.contains(UInt8(ascii: "@")) else { return nil }
    return rest?.cut(at: ")").head
  }
}

extension Element {
  /// The URL from which the relative links in this element count.
  func base(within outer: WebURL) -> WebURL {
    self["xml:base"].flatMap(outer.resolving) ?? outer
  }
}
