import SyncCore
import SyncHTTP

/// Something to fetch, and how to read it.
package struct Resource<Value: Sendable>: Sendable {
  package var fetch: Fetch
  /// Pure. It runs on another thread, and also for the saved body after a 304.
  package let decode: @Sendable (Reply) throws -> Value
  /// Whether the response is saved, to make the next request conditional.
  package var isSaved = true
  /// For an origin that sends its ETag in the body.
  package var tag: @Sendable (Value) -> String? = { _ in nil }

  package init(_ fetch: Fetch, decode: @escaping @Sendable (Reply) throws -> Value) {
    self.fetch = fetch
    self.decode = decode
  }
}

/// A URL to ask, and what its answers mean.
package struct Fetch: Sendable {
  package var url: WebURL
  package var headers = Headers()
  /// For a URL that was found in content: the user's URL that led to it.
  package var foundAt: WebURL?
  package var costsQuota = false
  /// Whether a 410 stops all further requests for the URL, and so whatever depends on it.
  package var stopsWhenGone = false
  /// Makes the error for a status of 400 or more.
  package var explain: @Sendable (Response) -> Failure = { $0.failure }

  package init(_ url: WebURL, stopsWhenGone: Bool = false) {
    self.url = url
    self.stopsWhenGone = stopsWhenGone
  }
}
