import SyncCache
import SyncCore
import SyncHTTP

/// A feed of any format, told apart by its content.
package struct Feed {
  package let title: String?
  package let entries: [Entry]

  package init(
    _ bytes: [UInt8], charset: String?, url: WebURL, idPrefix: String = "",
    earlier: ([String]) throws -> [String: Entry] = { _ in [:] }
  ) throws {
    let base = url.withoutSecrets
    // Byte order marks and the zero bytes of UTF-16 come before the first telling character.
    let first = bytes.first { 33..<127 ~= $0 }
    let posts: [Post]
    if first == UInt8(ascii: "{") {
      (title, posts) = try JSONFeed.read(
        Charset.utf8(from: bytes, labels: charset.map { [$0] } ?? []), base: base)
    } else {
      guard first != nil else { throw Failure.invalidData("the reply is empty") }
      do {
        (title, posts) = try XMLFeed.read(try MarkupParser.xml(bytes, charset: charset), base: base)
      } catch {
        throw Self.webPageFailure(bytes, base: base) ?? error
      }
    }
    entries = try Post.entries(from: posts, idPrefix: idPrefix, earlier: earlier)
  }

  private static func webPageFailure(_ bytes: [UInt8], base: WebURL) -> Failure? {
    let start = bytes.prefix(65536).map(\.lowercased)[...]
    guard
      let page = ["<!doctype html", "<html", "<head", "<body"].compactMap(start.offset(of:)).min(),
      page < ["<rss", "<feed", "<rdf"].compactMap(start.offset(of:)).min() ?? .max
    else { return nil }
    let types = [
      "application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml",
    ]
    let links = MarkupParser.html(String(utf8: bytes.prefix(1_000_000)))?.descendants("link") ?? []
    let feed = links.first { types.contains($0["type"]?.lowercased() ?? "") }?["href"].flatMap(
      base.link)
    return .invalidData(
      "this is a web page, not a feed; "
        + (feed.map { "it links to the feed \($0)" } ?? "it links to none (a login page?)"))
  }
}
