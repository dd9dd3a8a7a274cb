import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP

/// A feed of any format, told apart by its content.
package struct Feed {
  package let title: String?
  package let entries: [Entry]

  package init(_ bytes: [UInt8], charset: String?, url: WebURL, idPrefix: String = "") throws {
    let base = url.withoutSecrets
    // Byte order marks and the zero bytes of UTF-16 come before the first telling character.
    let first = bytes.first { 33..<127 ~= $0 }
    let posts: [Post]
    if first == UInt8(ascii: "{") {
      (title, posts) = try JSONFeed.read(Charset.utf8(from: bytes, labels: charset.map { [$0] } ?? []), base: base)
    } else {
      guard first != nil else { throw Failure.invalidData("the reply is empty") }
      do {
        (title, posts) = try XMLFeed.read(try MarkupParser.xml(bytes, charset: charset), base: base)
      } catch {
        throw Self.webPageFailure(bytes, base: base) ?? error
      }
    }
    entries = Post.entries(from: posts, idPrefix: idPrefix)
  }

  private static func webPageFailure(_ bytes: [UInt8], base: WebURL) -> Failure? {
    let start = String(utf8: bytes.prefix(1024)).lowercased()
    guard ["<!doctype html", "<html", "<head", "<body"].contains(where: { start.contains($0) }),
      !["<rss", "<feed", "<rdf"].contains(where: { start.contains($0) })
    else { return nil }
    let types = ["application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"]
    let links = MarkupParser.html(String(utf8: bytes.prefix(1_000_000)))?.descendants("link") ?? []
    let feed = links.first { types.contains($0["type"]?.lowercased() ?? "") }?["href"].flatMap(base.link)
    return .invalidData(
      "this is a web page, not a feed; " + (feed.map { "it links to the feed \($0)" } ?? "it links to none"))
  }
}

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
  var enclosures: [(url: String, type: String?, length: Int?)] = []
  var categories: [String] = []
  var duration: Int?

  /// Gives each post an id that does not depend on its place in the document.
  ///
  /// Of the posts that share an id, the last in the document (the oldest) keeps it, so that a new post with a used id
  /// leaves the old one as it was. The others are told apart by their link, title and date.
  static func entries(from posts: [Post], idPrefix: String) -> [Entry] {
    var owners: [String: String] = [:]
    let entries = posts.reversed().map { post in
      let fingerprint = post.fingerprint
      let id = post.id ?? post.url ?? post.enclosures.first?.url ?? fingerprint
      let owner = owners[id] ?? fingerprint
      owners[id] = owner
      return post.entry(id: idPrefix + (owner == fingerprint ? id : "\(id)#\(fingerprint)"))
    }
    return entries.reversed().unique(by: \.id)
  }

  private var fingerprint: String {
    var sum = Checksum()
    for part in [url, title ?? html ?? text] { sum.add(part) }
    sum.add(publishedAt?.unixSeconds)
    return sum.hex
  }

  private func entry(id: String) -> Entry {
    var entry = Entry(id: id, kind: .post)
    (entry.title, entry.url, entry.author, entry.html) = (title, url, author, html)
    (entry.publishedAt, entry.commentCount) = (publishedAt, commentCount)
    entry.text = text ?? html.flatMap(PlainText.from)
    entry.imageURL = imageURL ?? enclosures.first { $0.type?.lowercased().hasPrefix("image/") == true }?.url
    let files = enclosures.map { file -> JSON in
      (["url": file.url, "type": file.type, "length": file.length.flatMap { $0 > 0 ? $0 : nil }] as JSON).compacted
    }
    let details: JSON = [
      "enclosures": files.isEmpty ? nil : files, "categories": categories.isEmpty ? nil : categories,
      "duration_seconds": duration,
    ]
    entry.details = details.compacted.text
    return entry
  }
}
