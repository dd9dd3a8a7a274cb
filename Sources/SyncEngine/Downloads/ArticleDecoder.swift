import SyncCore
import SyncHTML
import SyncHTTP
import SyncSources

/// Makes an article of a page that an entry links to.
enum ArticleDecoder {
  static let accepted = "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.1"

  private static let pageTypes = ["text/html", "application/xhtml+xml"]
  private static let textTypes = ["text/plain", "text/markdown", "text/x-markdown"]

  /// Why a response is not worth its body, if its head tells.
  static func objection(to head: Response, bodyLimit: Int) -> Failure? {
    if let objection = objection(toType: head.headers["Content-Type"]) { return objection }
    let length = head.headers["Content-Length"].flatMap { Int($0) } ?? 0
    return length > bodyLimit ? .bodyOverLimit(of: bodyLimit) : nil
  }

  static func objection(toType contentType: String?) -> Failure? {
    guard let type = mediaType(contentType), !(pageTypes + textTypes).contains(type) else {
      return nil
    }
    return Failure(.refused, "not a web page, but \(type.shortened(to: 100))")
  }

  @Sendable static func decode(_ reply: Reply) throws -> Extraction {
    guard !reply.body.starts(with: "%PDF-".utf8) else {
      throw Failure(.refused, "not a web page, but a PDF")
    }
    let isText = mediaType(reply.contentType).map(textTypes.contains) ?? false
    let extraction =
      try isText ? Extraction(plainText: reply.body, charset: reply.charset) : extract(page: reply)
    guard let extraction else { throw Failure(.missing, "the page has no article") }
    return extraction
  }

  private static func extract(page reply: Reply) throws -> Extraction? {
    try Extraction(page: reply.body, charset: reply.charset) { base in
      (base.flatMap(reply.url.resolving) ?? reply.url).link
    }
  }

  /// Some servers send the header twice.
  private static func mediaType(_ contentType: String?) -> String? {
    contentType?.cut(at: ";").head.cut(at: ",").head.trimmed.asciiLowercased.nonEmpty
  }
}
