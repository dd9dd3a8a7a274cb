import SyncCore
import SyncHTTP

/// A feed of any format, told apart by its content.
package struct Feed {
  /// Raise it with any change that may give a post another title, link, body or date. Ids can be
  /// made of those, so the stored posts then have to be recognised.
  static let decoderVersion = "3"

  package let title: String?
  /// Several may have the same id.
  package let posts: PostList
  /// A JSON Feed's link to its older posts, as it is written.
  package var nextLink: String?
}

extension Feed {
  /// `charset` is the label from the headers, and `outline` that of the feed's earlier posts.
  package init(
    _ bytes: [UInt8], charset: String?, url: WebURL?, idPrefix: String = "", outline: String? = nil
  ) throws {
    let posts = PostList(documentSize: bytes.count, idPrefix: idPrefix, outline: outline)
    let base = LinkBase(document: url)
    guard let firstCharacter = bytes.firstVisibleASCII else {
      throw Failure.invalidData("the reply is empty")
    }
    if firstCharacter == "{" {
      self = try JSONFeed.read(bytes, base: base, into: posts)
      return
    }
    do {
      self = try XMLFeed.read(bytes, charset: charset, base: base, into: posts)
    } catch {
      guard let page = WebPage(bytes) else { throw error }
      let link = try page.feedLinks(charset: charset).first.flatMap(base.link)
      let hint = link.map { "it links to the feed \($0)" } ?? "it links to none (a login page?)"
      throw Failure.invalidData("this is a web page, not a feed; \(hint)")
    }
  }
}
