import SyncCore
import SyncHTTP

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
