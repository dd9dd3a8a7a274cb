import SyncCore

/// Follows redirects here rather than in libcurl, which would pass custom headers on to other
/// hosts.
package struct Redirects: Sendable {
  package static let limit = 10
  private static let statuses = HTTPStatus.permanentRedirects + HTTPStatus.temporaryRedirects
  private static let statusesThatKeepMethod = [307, 308]

  /// Only its origin gets the user's headers, and only its host may be private.
  private let configuredURL: WebURL?
  private let allowsPrivateHosts: Bool
  private var followedCount = 0

  package init(configuredURL: WebURL?, allowsPrivateHosts: Bool) {
    self.configuredURL = configuredURL
    self.allowsPrivateHosts = allowsPrivateHosts
  }

  package func isConfiguredOrigin(_ url: WebURL) -> Bool { url.origin == configuredURL?.origin }

  /// Those of some headers that may go to a URL.
  package func headers(_ headers: Headers, for url: WebURL) -> Headers {
    isConfiguredOrigin(url) ? headers : headers.filter { Secrets.isHarmless(header: $0.name) }
  }

  package func mayReachPrivateAddress(_ url: WebURL) -> Bool {
    allowsPrivateHosts || isConfiguredOrigin(url) || url.host == configuredURL?.host
  }

  /// The body of the request that a redirect calls for (RFC 9110, section 15.4). Only a 307 or a
  /// 308 repeats a POST; the others lead to a GET.
  package func body(
    _ body: [UInt8]?, after response: Response, to target: WebURL
  ) throws(Failure) -> [UInt8]? {
    guard body != nil, Self.statusesThatKeepMethod.contains(response.status) else { return nil }
    guard isConfiguredOrigin(target) else {
      throw Failure(
        .refused,
        "refused to POST the body to \(target.origin), where the URL redirects; configure that one")
    }
    return body
  }

  /// Where the response points, or nil if it is final.
  package mutating func next(
    after response: Response, from url: WebURL
  ) throws(Failure) -> WebURL? {
    guard Self.statuses.contains(response.status) else { return nil }
    guard let location = response.headers["Location"] else { return nil }
    followedCount += 1
    guard followedCount <= Self.limit else { throw .tooManyRedirects }
    // A fragment is never sent, and may hold a token that is not to be stored with the URL.
    let reference = String(utf8: location.wireBytes).cut(at: "#").head
    guard let target = url.resolving(reference) else {
      throw Failure(.refused, "redirected to something other than an http or https URL")
    }
    guard let configuredURL else { return target }
    return target.loggedIn(like: configuredURL)
  }
}
