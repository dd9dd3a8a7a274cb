import FoundationEssentials
import SyncCache
import SyncCore

/// A feed's entry before it has its final id.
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

  /// Gives each post an id that does not depend on its place in the document.
  ///
  /// Of the posts that share an id, the one that is stored under it keeps it. The others add a checksum of their link,
  /// title and date, and keep that once they have it.
  static func entries(
    from posts: [Post], idPrefix: String, earlier: ([String]) throws -> [String: Entry]
  ) rethrows
    -> [Entry]
  {
    let named = posts.map { post in
      let mark = fingerprint(post.url, post.title ?? post.html ?? post.text, post.publishedAt)
      let plain = idPrefix + (post.id ?? post.url ?? post.enclosures.first?.url ?? mark)
      return (post: post, mark: mark, plain: plain, marked: "\(plain)#\(mark)")
    }
    let marks = Dictionary(grouping: named, by: \.plain).mapValues { $0.map(\.mark).unique() }
    let stored = try earlier(named.map(\.marked) + marks.filter { $1.count > 1 }.keys)
    return named.map { post, mark, plain, marked in
      let owner =
        stored[plain].map { fingerprint($0.url, $0.title ?? $0.html ?? $0.text, $0.publishedAt) }
        ?? marks[plain]?.last
      return post.entry(id: owner == mark && stored[marked] == nil ? plain : marked)
    }.unique(by: \.id)
  }

  private static func fingerprint(_ url: String?, _ words: String?, _ date: Date?) -> String {
    var sum = Checksum()
    sum.add(url)
    sum.add(words)
    sum.add(date?.unixSeconds)
    return sum.hex
  }

  private func entry(id: String) -> Entry {
    var entry = Entry(id: id, kind: .post)
    entry.title = title
    entry.url = url
    entry.author = author
    entry.html = html
    entry.text = text ?? html.flatMap(PlainText.from)
    entry.publishedAt = publishedAt
    entry.imageURL = imageURL ?? enclosures.first(where: \.isImage)?.url
    entry.commentCount = commentCount
    entry.details = details.text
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
