import SyncCache
import SyncCore
import SyncHTTP

/// One thing to fetch, and how to treat it.
package struct Fetch: Sendable {
  /// Why a response is saved. The raw values are stored.
  package enum Role: String, Sendable {
    /// To make the next request conditional; subject to `max_responses`.
    case ordinary
    /// Because the body is the product. A 304 does not load it.
    case pinned
    case image
  }

  package var url: WebURL
  package var headers = Headers()
  /// Nil saves nothing.
  package var role: Role? = .ordinary
  /// For a URL that was found in content: the user's URL that led to it.
  package var foundAt: WebURL?
  /// For a body that readers look up: the URL exactly as its entry has it.
  package var listedAs: String?
  package var costsQuota = false
  /// Whether a 410 stops all further requests for the URL.
  package var stopsWhenGone = true
  /// Makes the error for a status other than 2xx and 304.
  package var explain: @Sendable (Response) -> Failure = { $0.failure }

  package init(_ url: WebURL) { self.url = url }
}

/// A body to decode: a new one, or the saved one that the origin has confirmed.
package struct Reply: Sendable {
  /// The URL after redirects.
  package let url: WebURL
  package let status: Int
  package let body: [UInt8]
  package let size: Int
  package let checksum: Int
  /// A decoder may correct the type, and supply a tag that it has found in the body.
  package var contentType: String?
  package var etag: String?

  package init(
    url: WebURL, status: Int, body: [UInt8], size: Int, checksum: Int, contentType: String?,
    etag: String?
  ) {
    (self.url, self.status, self.body, self.size, self.checksum) = (
      url, status, body, size, checksum
    )
    (self.contentType, self.etag) = (contentType, etag)
  }

  var charset: String? {
    contentType?.lowercased().parts(";").lazy.compactMap { $0.trimmed.after(prefix: "charset=") }
      .first?.replacing(
        "\"", with: "")
  }

  func json() throws -> JSON {
    let text = Charset.utf8(from: body, labels: charset.map { [$0] } ?? ["utf-8"])
    do { return try JSON(parsing: text) } catch {
      let isMarkup = text.first { !$0.isBlank } == UInt8(ascii: "<")
      throw Failure.invalidData(
        isMarkup ? "expected JSON, but got a web page (a login page?)" : "not JSON: \(error)")
    }
  }
}

/// A source's way to the outside. The engine supplies it, and sees to validators, pauses, quota and secrets.
package struct Fetcher: Sendable {
  package typealias Exchange =
    @Sendable (Fetch, _ decode: (inout Reply) throws -> Void) async throws -> Void

  /// The most requests to one host at a time.
  let connections: Int
  /// The stored entries among these ids that are recent enough to be listed again.
  let earlier: @Sendable ([String]) throws -> [String: Entry]
  private let exchange: Exchange

  package init(
    connections: Int, earlier: @escaping @Sendable ([String]) throws -> [String: Entry],
    exchange: @escaping Exchange
  ) {
    (self.connections, self.earlier, self.exchange) = (connections, earlier, exchange)
  }

  /// Fetches and decodes. The response and its validators are saved only if `decode` succeeds.
  package func get<Value>(_ fetch: Fetch, decode: (inout Reply) throws -> Value) async throws
    -> Value
  {
    var value: Value?
    try await exchange(fetch) { value = try decode(&$0) }
    guard let value else { throw CancellationError() }
    return value
  }

  /// Runs `body` for many inputs in parallel. One that fails does not stop the others, unless the cache is at fault.
  func each<Input: Sendable, Output: Sendable>(
    _ inputs: [Input], hosts: Int = 1, _ body: @escaping @Sendable (Input) async throws -> Output
  ) async throws -> [Result<Output, any Error>] {
    // More are started than may be in flight, so that each connection has its next request at hand. With several hosts
    // it takes more, or else those that wait for a slow one would keep the others idle.
    let width = hosts == 1 ? connections * 2 : connections * 8 * min(hosts, 256)
    return try await inputs.concurrentMap(width: min(width, 256)) { input in
      let result = await Result { try await body(input) }
      if case .failure(let error) = result, [.cache, .cancelled].contains(Failure(error).kind) {
        throw error
      }
      return result
    }
  }
}
