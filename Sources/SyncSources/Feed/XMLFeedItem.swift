import FoundationEssentials
import SyncCore
import SyncHTTP

/// An RSS `item` or an Atom `entry`.
struct XMLFeedItem {
  private enum Content {
    case text(String?)
    case html(String?)
  }

  /// The best first.
  private static let dateNames = [
    "published", "pubDate", "issued", "dc:date", "dc:created", "updated", "modified", "dc:modified",
  ]

  private let item: Element
  private let format: XMLFeed.Format
  private let base: WebURL
  /// Media RSS puts its elements in the item itself, or in groups.
  private let mediaParents: [Element]
  private let mediaFiles: [Element]

  init(_ item: Element, format: XMLFeed.Format, feedBase: WebURL) {
    self.item = item
    self.format = format
    base = item.base(within: feedBase)
    mediaParents = [item] + item.children("media:group")
    mediaFiles = mediaParents.flatMap { $0.children("media:content") }
  }

  func post(feedAuthor: String?) -> Post {
    var post = Post()
    post.id = guid?.text ?? item["rdf:about"]
    post.title = XMLFeed.title(of: item, format: format)
    post.url = alternateLink ?? permalink
    post.author = XMLFeed.author(of: item) ?? feedAuthor
    post.publishedAt = date
    switch content {
    case .text(let text): post.text = text
    case .html(let html): post.html = html
    }
    post.enclosures = enclosures
    post.imageURL = imageURL
    post.commentCount = commentCount
    post.categories = categories
    post.duration = duration
    return post
  }

  private var guid: Element? { item.first("guid", "id") }

  private var alternateLink: String? {
    let links = item.children("link").filter { $0["rel"] == nil || $0["rel"] == "alternate" }
    let pageLinks = links.filter { $0["type"]?.contains("html") ?? true }
    for link in pageLinks + links {
      guard let address = link["href"] ?? link.text else { continue }
      if let url = link.base(within: base).link(address) { return url }
    }
    return nil
  }

  private var permalink: String? {
    guard let guid, guid["isPermaLink"]?.lowercased() != "false" else { return nil }
    return guid.text.flatMap(WebURL.link)
  }

  private var date: Date? {
    for name in Self.dateNames {
      if let text = item.first(name)?.text, let date = LooseDate.parse(text) { return date }
    }
    return nil
  }

  private var content: Content {
    guard let element = item.first("content:encoded", "content", "description", "summary") else {
      return .text(mediaDescription)
    }
    let hasInlineMarkup = !element.children.isEmpty
    if hasInlineMarkup {
      let wrapper = element["type"] == "xhtml" ? element.children("div").first : nil
      let container = wrapper ?? element
      return .html(container.innerHTML.trimmed.nonEmpty)
    }
    let isAlwaysHTML = format == .rss || element.name == "content:encoded"
    let isHTML = isAlwaysHTML || element["type"]?.contains("html") == true
    return isHTML ? .html(element.text) : .text(element.text)
  }

  private var mediaDescription: String? {
    for parent in mediaParents {
      if let text = parent.first("media:description", "itunes:summary")?.text { return text }
    }
    return nil
  }

  private var enclosures: [Enclosure] {
    let atomFiles = item.children("link").filter { $0["rel"] == "enclosure" }
    let files = item.children("enclosure") + atomFiles + mediaFiles
    return files.compactMap(enclosure(from:)).unique(by: \.url)
  }

  private func enclosure(from file: Element) -> Enclosure? {
    guard let url = url(of: file) else { return nil }
    let length = file["length"] ?? file["fileSize"]
    return Enclosure(url: url, mediaType: file["type"], byteCount: length.flatMap { Int($0) })
  }

  private var imageURL: String? {
    let thumbnails = (mediaParents + mediaFiles).flatMap { $0.children("media:thumbnail") }
    let imageFiles = mediaFiles.filter { $0["medium"] == "image" }
    for image in thumbnails + imageFiles + item.children("itunes:image") {
      if let url = url(of: image) { return url }
    }
    return nil
  }

  private func url(of file: Element) -> String? {
    let address = file["url"] ?? file["href"]
    return address.flatMap(base.link)
  }

  private var commentCount: Int? {
    guard let text = item.first("slash:comments", "thr:total")?.text else { return nil }
    return Int(text)
  }

  private var categories: [String] {
    let elements = item.children("category") + item.children("dc:subject")
    return elements.compactMap { $0["term"] ?? $0.text }
  }

  /// In seconds, from `3723`, `62:03` or `1:02:03`.
  private var duration: Int? {
    guard let text = item.first("itunes:duration")?.text else { return nil }
    let withoutFraction = text.cut(at: ".").head
    let parts = withoutFraction.parts(":")
    // Three numbers of 32 bits cannot overflow the sum.
    guard parts.count <= 3 else { return nil }
    var seconds = 0
    for part in parts {
      guard let number = UInt32(part) else { return nil }
      seconds = seconds * 60 + Int(number)
    }
    return seconds
  }
}
