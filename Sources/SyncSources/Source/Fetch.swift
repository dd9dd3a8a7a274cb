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

  /// The header that leads to the next page. That is saved with the response, and handed to the decoder.
  package struct PagingHeader: Sendable {
    package static let link = "Link"

    package let name: String
    /// A response that was saved without a look at it is then not revalidated: a 304 need not repeat
    /// the header.
    package var isRequired = false

    /// The link or the cursor. Empty if there is none.
    package func value(in headers: Headers) -> String {
      let value =
        name == Self.link
        ? headers.nextLink : headers[name].map(\.wireBytes).map(String.init(utf8:))
      return value ?? ""
    }
  }

  package var url: WebURL
  package var headers = Headers()
  package var body: Body?
  /// For a URL that was found in content: the user's URL that led to it.
  package var foundAt: WebURL?
  package var pagingHeader: PagingHeader?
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

  /// The user's URL that it goes back to.
  package var configuredURL: WebURL { foundAt ?? url }

  /// Whether a request to `target` gets the source's headers and its token.
  package func isConfiguredOrigin(_ target: WebURL) -> Bool {
    target.origin == configuredURL.origin
  }
}
