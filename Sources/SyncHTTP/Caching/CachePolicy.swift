import FoundationEssentials
import SyncCore

/// RFC 9111 for a private cache: the decisions about one response, as pure functions of its head
/// and a time.
package struct CachePolicy: Sendable, Equatable {
  package let status: Int
  package let headers: Headers
  package let requestedAt: Date
  package let receivedAt: Date

  private static let heuristicStatuses: Set = [
    200, 203, 204, 300, 301, 308, 404, 405, 410, 414, 501,
  ]
  private static let longestHeuristicLifetime = Duration.days(1).wholeSeconds

  package init(status: Int, headers: Headers, requestedAt: Date, receivedAt: Date) {
    self.status = status
    self.headers = headers
    self.requestedAt = requestedAt
    self.receivedAt = receivedAt
  }

  /// Section 4.2.3.
  package func age(at now: Date) -> Int {
    let apparentAge = receivedAt.unixSeconds - generatedAt.unixSeconds
    let declaredAge = headers.list("Age").first.flatMap(CacheControl.deltaSeconds) ?? 0
    let responseDelay = max(0, receivedAt.since(requestedAt).wholeSeconds)
    let initialAge = max(apparentAge, declaredAge + responseDelay)
    let residentTime = max(0, now.unixSeconds - receivedAt.unixSeconds)
    return initialAge + residentTime
  }

  /// The seconds for which the origin itself declares the response fresh (section 4.2.1).
  package var explicitLifetime: Int? {
    // The usual case needs no parsing.
    if headers["Cache-Control"] == "no-cache" { return 0 }
    let control = CacheControl(headers)
    if control.hasWithoutArgument("no-cache") { return 0 }
    if let maxAge = control.seconds("max-age") { return maxAge }
    guard let expires = headers["Expires"] else { return nil }
    guard let expiresAt = HTTPDate.strict(expires) else { return 0 }
    return max(0, expiresAt.unixSeconds - generatedAt.unixSeconds)
  }

  package var lifetime: Int { explicitLifetime ?? heuristicLifetime }

  var isCacheable: Bool {
    allowsHeuristics || CacheControl(headers).has("max-age") || headers["Expires"] != nil
  }

  /// A temporary redirect that section 3 would not have stored. It is kept all the same, since it
  /// is the only way to the saved page when the origin cannot be asked, and is used only then.
  var isOnlyAFallback: Bool {
    HTTPStatus.temporaryRedirects.contains(status) && headers["Location"] != nil && !isCacheable
  }

  private var generatedAt: Date { headers["Date"].flatMap(HTTPDate.lenient) ?? receivedAt }

  /// A tenth of the time since the last change (section 4.2.2).
  private var heuristicLifetime: Int {
    guard allowsHeuristics else { return 0 }
    guard let modifiedAt = headers["Last-Modified"].flatMap(HTTPDate.lenient) else { return 0 }
    let unchangedTime = max(0, generatedAt.unixSeconds - modifiedAt.unixSeconds)
    return min(unchangedTime / 10, Self.longestHeuristicLifetime)
  }

  private var allowsHeuristics: Bool {
    if Self.heuristicStatuses.contains(status) { return true }
    let control = CacheControl(headers)
    return control.has("public") || control.has("private")
  }
}
