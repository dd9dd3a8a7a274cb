import SyncCore
import SyncHTTP

/// A URL to ask, and what its answers mean.
package struct Fetch: Sendable {
  /// JSON to POST.
  package struct Body: Sendable {
    package let json: JSON
    /// The strings in it that are secret.
    package let secrets: [String]
  }

  /// What becomes of the `Link` header's next page.
  package enum NextLink: Sendable {
    case ignored
    /// It is saved with the response, and handed to the decoder.
    case welcome
    /// So much so that a response that was saved without a look at it is not revalidated: a 304
    /// need not repeat the header.
    case required
  }

  package var url: WebURL
  package var headers = Headers()
  package var body: Body?
  /// For a URL that was found in content: the user's URL that led to it.
  package var foundAt: WebURL?
  package var nextLink = NextLink.ignored
  package var costsQuota = false
  /// Whether other lists of the source may want it too. It is then asked once in a cycle.
  package var isShared = false
  /// How long its reply spares further scheduled requests, in place of what the origin declares.
  package var lifetime: Duration?
  /// Whether a 410 pauses the scheduled requests for the URL, and so whatever depends on it.
  package var pausesWhenGone = false
  /// For what only goes with an entry, such as its image. The pauses that it earns spare the lists.
  package var isDownload = false
  /// May refuse a success by its head, so that its body is not downloaded.
  package var objection: (@Sendable (Response) -> Failure?)?
  /// Makes the error for a status of 400 or more.
  package var explain: @Sendable (Response) -> Failure = { $0.failure }

  package init(_ url: WebURL, pausesWhenGone: Bool = false) {
    self.url = url
    self.pausesWhenGone = pausesWhenGone
  }
}
