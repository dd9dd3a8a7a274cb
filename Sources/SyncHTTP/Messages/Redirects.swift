import SyncCore

/// Follows redirects here rather than in libcurl, which would pass custom headers on to other hosts.
package struct Redirects: Sendable {
  package static let limit = 10
  private let home: WebURL?
  private let allowsPrivateHosts: Bool
  private var count = 0

  /// `home` is the URL that the user gave: only its origin gets the user's headers, and only its host may be private.
  package init(home: WebURL?, allowsPrivateHosts: Bool) {
    (self.home, self.allowsPrivateHosts) = (home, allowsPrivateHosts)
  }

  package func isHome(_ url: WebURL) -> Bool { url == home || url.origin == home?.origin }

  /// Those of some headers that may go to a URL.
  package func headers(_ headers: Headers, for url: WebURL) -> Headers {
    isHome(url) ? headers : headers.filter { Secrets.isHarmless(header: $0.name) }
  }

  package func mayReachPrivateAddress(_ url: WebURL) -> Bool {
    allowsPrivateHosts || url == home || url.host == home?.host
  }

  /// Where the response points, or nil if it is final.
  package mutating func next(after response: Response, from url: WebURL) throws(Failure) -> WebURL?
  {
    guard 301...303 ~= response.status || 307...308 ~= response.status,
      let location = response.headers["Location"]
    else {
      return nil
    }
    count += 1
    guard count <= Self.limit else {
      throw Failure(.refused, "more than \(Self.limit) redirects, or a loop of them")
    }
    // A fragment is never sent, and may hold a token that is not to be stored with the URL.
    guard let next = url.resolving(String(utf8: location.wireBytes).cut(at: "#").head) else {
      throw Failure(.refused, "redirected to something other than an http or https URL")
    }
    return home.map(next.loggedIn(like:)) ?? next
  }
}
