import SyncHTML

/// The elements of a feed that are read. All others are passed over, and take no memory.
enum FeedVocabulary {
  /// The best first.
  static let dates = [
    "published", "pubdate", "issued", "dc:date", "dc:issued", "dc:created", "created", "updated",
    "modified", "dc:modified",
  ]
  static let authors = ["dc:creator", "author", "dc:author", "itunes:author"]
  static let bodies = ["content:encoded", "content", "description", "summary", "body"]
  static let lesserBodies = [
    "media:description", "itunes:summary", "dc:description", "dc:abstract", "itunes:subtitle",
  ]

  /// Media RSS allows these in an item, in a group of files and in a file.
  private static let mediaFields = [
    "media:title", "media:description", "media:thumbnail", "media:credit", "media:category",
    "media:keywords", "media:player",
  ]
  private static let itemFields = [
    "guid", "id", "title", "dc:title", "itunes:title", "link", "dc:identifier", "enclosure",
    "itunes:image", "itunes:duration", "category", "dc:subject", "slash:comments", "thr:total",
  ]

  private static let inChannel = roles(
    groups: authors + ["image"],
    fields: ["title", "dc:title", "link", "logo", "itunes:image", "media:thumbnail"])
  private static let inItem = roles(
    groups: authors + ["source", "media:group", "media:content"],
    fields: itemFields + mediaFields + dates + bodies + lesserBodies)
  private static let inMedia = roles(groups: ["media:content"], fields: mediaFields)
  private static let inSource = roles(groups: authors, fields: [])
  private static let inPerson = roles(groups: [], fields: ["name", "email", "uri", "url"])

  static func role(of name: String, in parent: Element, format: XMLFeed.Format) -> ElementRole {
    switch parent.name {
    case "item", "entry": return inItem[name] ?? .ignored
    case "channel", "feed":
      let isPost = name == (format == .atom ? "entry" : "item")
      return isPost ? .record : inChannel[name] ?? .ignored
    case "rss", "rdf:rdf":
      // RSS 1.0 has its items beside the channel.
      if name == "item" { return .record }
      return name == "channel" && parent.children.isEmpty ? .group : .ignored
    case "media:group", "media:content": return inMedia[name] ?? .ignored
    case "source": return inSource[name] ?? .ignored
    case "image": return .field
    default: return inPerson[name] ?? .inline
    }
  }

  private static func roles(groups: [String], fields: [String]) -> [String: ElementRole] {
    let roles = groups.map { ($0, ElementRole.group) } + fields.map { ($0, .field) }
    return Dictionary(roles) { first, _ in first }
  }
}
