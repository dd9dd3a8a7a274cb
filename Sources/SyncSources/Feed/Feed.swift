import SyncCache
import SyncCore
import SyncHTTP

/// A feed of any format, told apart by its content.
package struct Feed {
  package let title: String?
  /// Several may have the same id.
  package let entries: [Entry]

  package init(_ bytes: [UInt8], charset: String?, url: WebURL, idPrefix: String = "") throws {
    let document = try Self.read(bytes, charset: charset, base: url.withoutSecrets)
    title = document.title
    entries = document.posts.map { $0.entry(idPrefix: idPrefix) }
  }

  private static func read(
    _ bytes: [UInt8],
    charset: String?,
    base: WebURL
  ) throws -> FeedDocument {
    // Byte order marks and the zero bytes of UTF-16 come before the first telling character.
    let visibleASCII = UInt8(ascii: "!")...UInt8(ascii: "~")
    guard let firstCharacter = bytes.first(where: visibleASCII.contains) else {
      throw Failure.invalidData("the reply is empty")
    }
    if firstCharacter == "{" {
      let labels = [charset].compactMap { $0 }
      return try JSONFeed.read(Charset.utf8(from: bytes, labels: labels), base: base)
    }
    do {
      let root = try MarkupParser.xml(bytes, charset: charset)
      return try XMLFeed.read(root, base: base)
    } catch {
      guard let page = WebPage(bytes) else { throw error }
      throw failure(for: page, base: base)
    }
  }

  private static func failure(for page: WebPage, base: WebURL) -> Failure {
    let problem = "this is a web page, not a feed"
    guard let link = page.feedLink(base: base) else {
      return .invalidData("\(problem); it links to none (a login page?)")
    }
    return .invalidData("\(problem); it links to the feed \(link)")
  }
}
