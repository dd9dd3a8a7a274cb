import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML

/// What a feed says of one entry.
struct Post {
  /// For the files of a post, and for its categories.
  static let listLimit = 1000
  private static let longestCategory = 500

  var id: String?
  var title: String?
  var url: String?
  /// A link from a lesser vocabulary. Unlike `url`, it never serves as the id.
  var fallbackURL: String?
  var author: String?
  var text: String?
  var html: String?
  var htmlBase: LinkBase
  var publishedAt: Date?
  var imageURL: String?
  var commentCount: Int?
  var enclosures: [Enclosure] = []
  var categories: [String] = []
  var duration: Int?
  /// What else is to be in its entry's details.
  var extras: [JSON.Member] = []

  /// A post with no id of its own goes by its link, its file, or else its fingerprint.
  func entry(in feed: FeedHead, idPrefix: String) -> Entry {
    let isHTMLNeeded = text == nil || html?.containsByte { $0 == "<" } == true
    return entry(
      in: feed, idPrefix: idPrefix, content: isHTMLNeeded ? html.map(HTMLContent.init) : nil)
  }

  /// The entry without what comes of converting its HTML, and a checksum of all that the whole
  /// entry is made of.
  func sketch(in feed: FeedHead, idPrefix: String) -> (entry: Entry, checksum: Int) {
    let sketch = entry(in: feed, idPrefix: idPrefix, content: nil)
    var checksum = Checksum()
    checksum.add(sketch.checksum)
    checksum.add(url)
    checksum.add(imageURL)
    checksum.add(htmlBase.text)
    checksum.add(htmlBase.isDeclared ? 1 : 0)
    return (sketch, checksum.value)
  }

  private func entry(in feed: FeedHead, idPrefix: String, content: HTMLContent?) -> Entry {
    let base = content?.hasRelativeLinks == true ? htmlBase.forHTML(ofPostAt: url) : nil
    var entry = Entry(id: "", kind: .post)
    entry.title = title
    entry.url = url ?? fallbackURL
    entry.author = author ?? feed.author
    entry.html = html
    entry.text = text ?? content?.text
    entry.publishedAt = publishedAt
    entry.imageURL = imageURL ?? enclosures.first(where: \.isImage)?.url
    if entry.imageURL == nil { entry.imageURL = content?.picture.flatMap((base ?? htmlBase).link) }
    if entry.imageURL == nil, isEpisode { entry.imageURL = feed.artworkURL }
    entry.commentCount = commentCount
    entry.details = details(in: feed, baseURL: base?.text).text
    entry.id = idPrefix + (id ?? url ?? enclosures.first?.url ?? entry.fingerprint)
    return entry
  }

  private var isEpisode: Bool { enclosures.contains(where: \.mayBePlayed) }

  private func details(in feed: FeedHead, baseURL: String?) -> JSON {
    let labels = categories.prefix(Self.listLimit).map { $0.shortened(to: Self.longestCategory) }
    var details: [JSON.Member] = []
    details.add("enclosures", enclosures.isEmpty ? nil : .array(enclosures.map(\.details)))
    details.add("categories", labels.isEmpty ? nil : .array(labels.map(JSON.string)))
    details.add("duration_seconds", duration?.json)
    details.add("feed_title", feed.title?.json)
    details.add("site_url", feed.siteURL?.json)
    details.add("base_url", baseURL?.json)
    return .object(details + extras)
  }
}
