import SyncCore

/// One request. The transport follows no redirect; see `Redirects`.
package struct Request: Sendable {
  package var url: WebURL
  package var headers: Headers
  /// Makes it a POST. The transport may send it twice, so it has to be a question, not an order.
  package var body: [UInt8]?
  /// For the whole exchange, or for a stream the longest silence.
  package var timeout: Duration
  /// The most bytes of body, after decompression.
  package var bodyLimit: Int
  /// A longer body is then cut at that limit, and not refused.
  package var takesStartOfBody = false
  package var mayReachPrivateAddress = true
  /// Sees the head of a success as soon as that has come. A failure from it ends the request.
  package var objection: (@Sendable (Response) -> Failure?)?
  /// Without one, the body is collected in memory.
  package var spool: Spool?
  /// Receives the body of a 200 piece by piece, in place of `Response.body`. Returning false ends
  /// the request.
  package var stream: (@Sendable ([UInt8]) -> Bool)?

  package init(url: WebURL, headers: Headers = Headers(), timeout: Duration, bodyLimit: Int) {
    self.url = url
    self.headers = headers
    self.timeout = timeout
    self.bodyLimit = bodyLimit
  }

  var isStream: Bool { stream != nil }

  /// A caller that names its own codings wants the bytes as they are.
  var wantsDecodedBody: Bool { headers["Accept-Encoding"] == nil }
}

extension Failure {
  package static let privateAddress = Failure(
    .refused,
    "refused to follow a link to a private address; set allow_private_hosts to permit it"
  )

  package static let tooManyRedirects = Failure(
    .refused, "more than \(Redirects.limit) redirects, or a loop of them")

  package static func bodyOverLimit(of limit: Int) -> Failure {
    Failure(.refused, "the body is over the limit of \(ByteCount.brief(limit)) (max_body)")
  }
}
