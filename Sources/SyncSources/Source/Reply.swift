import SyncCore
import SyncHTML
import SyncHTTP

/// A body to decode: a new one, or the saved one that the origin has confirmed.
package struct Reply: Sendable {
  /// The URL after redirects.
  package let url: WebURL
  package let contentType: String?
  package let body: [UInt8]
  package let fetchNumber: FetchNumber
  package var status = HTTPStatus.ok
  /// From the fetch's `pagingHeader`.
  package var nextPage: String?

  package init(url: WebURL, contentType: String?, body: [UInt8], fetchNumber: FetchNumber) {
    self.url = url
    self.contentType = contentType
    self.body = body
    self.fetchNumber = fetchNumber
  }

  package var charset: String? { contentType?.charsetLabel }

  /// For a reply whose shape is known, and small.
  func json() throws -> JSON {
    do {
      return try JSON(parsingReply: body)
    } catch {
      throw Failure.notJSON(reply: body, error)
    }
  }
}

extension JSONSlice {
  /// For a reply of any size and shape.
  init(reply body: [UInt8]) throws {
    do {
      try self.init(body)
    } catch {
      throw Failure.notJSON(reply: body, error)
    }
  }
}

extension Failure {
  static func notJSON(_ bytes: [UInt8], _ cause: Failure) -> Failure {
    .invalidData(bytes.contains(0) ? "not JSON in UTF-8" : "not JSON: \(cause)")
  }

  fileprivate static func notJSON(reply body: [UInt8], _ cause: Failure) -> Failure {
    let isMarkup = body.firstVisibleASCII == UInt8(ascii: "<")
    return isMarkup
      ? .invalidData("expected JSON, but got a web page (a login page?)") : .notJSON(body, cause)
  }
}
