import FoundationEssentials
import SyncCache
import SyncCore

/// What a feed says of one entry.
struct Post {
  var id: String?
  var title: String?
  var url: String?
  var author: String?
  var text: String?
  var html: String?
  var publishedAt: Date?
  var imageURL: String?
  var commentCount: Int?
  var enclosures: [Enclosure] = []
  var categories: [String] = []
  var duration: Int?

  /// A post with no id of its own goes by its link, its file, or else its fingerprint.
  func entry(idPrefix: String) -> Entry {
    var entry = Entry(id: "", kind: .post)
    entry.title = title
    entry.url = url
    entry.author = author
    entry.html = html
    entry.text = text ?? html.flatMap(PlainText.from)
    entry.publishedAt = publishedAt
    entry.imageURL = imageURL ?? enclosures.first(where: \.isImage)?.url
    entry.commentCount = commentCount
    entry.details = details.text
    entry.id = idPrefix + (id ?? url ?? enclosures.first?.url ?? entry.fingerprint)
    return entry
  }

  private var details: JSON {
    let files = enclosures.map(\.details)
    let details: JSON = [
      "enclosures": files.isEmpty ? nil : files,
      "categories": categories.isEmpty ? nil : categories,
      "duration_seconds": duration,
    ]
    return details.compacted
  }
}
