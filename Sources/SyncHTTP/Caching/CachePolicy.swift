import FoundationEssentials
import SyncCore

/// RFC 9111 for a private cache: the decisions about one response, as pure functions of its head and a time.
package struct CachePolicy: Sendable, Equatable {
  /// What to do before asking the origin.
  package enum Decision: Sendable {
    case serve
    /// Serve it now, and revalidate afterwards (`stale-while-revalidate`).
    case serveThenRevalidate
    case revalidate
  }

  package let status: Int
  package let headers: Headers
  package let requestedAt: Date
  package let receivedAt: Date

  private static let heuristicStatuses: Set = [
    200, 203, 204, 300, 301, 308, 404, 405, 410, 414, 501,
  ]
  private static let understoodStatuses = [
    200...205, 300...303, 307...308, 400...417, 421...422, 426...426, 500...505,
  ]
  private static let unstoredFields: Set = [
    "connection", "keep-alive", "proxy-connection", "proxy-authenticate",
    "proxy-authentication-info",
    "proxy-authorization", "te", "transfer-encoding", "upgrade", "set-cookie", "set-cookie2",
  ]

  package init(status: Int, headers: Headers, requestedAt: Date, receivedAt: Date) {
    (self.status, self.headers, self.requestedAt, self.receivedAt) = (
      status, headers, requestedAt, receivedAt
    )
  }

  // MARK: Before the request

  /// Section 4.2.3.
  package func age(at now: Date) -> Int {
    let apparent = date.map { receivedAt.unixSeconds - $0.unixSeconds } ?? 0
    let declared = headers.list("Age").first.flatMap(CacheControl.deltaSeconds) ?? 0
    let corrected = declared + max(0, receivedAt.since(requestedAt).wholeSeconds)
    return max(apparent, corrected) + max(0, now.unixSeconds - receivedAt.unixSeconds)
  }

  /// The seconds for which the origin itself declares the response fresh (section 4.2.1).
  package var explicitLifetime: Int? {
    // The usual case needs no parsing.
    if headers["Cache-Control"] == "no-cache" { return 0 }
    let control = CacheControl(headers)
    if control.has("no-cache"), control.argument("no-cache") == nil { return 0 }
    if let maxAge = control.seconds("max-age") { return maxAge }
    guard let expires = headers["Expires"] else { return nil }
    return HTTPDate.strict(expires).map {
      max(0, $0.unixSeconds - (date ?? receivedAt).unixSeconds)
    } ?? 0
  }

  /// The explicit lifetime, or else a tenth of the time since the last change, up to a day (section 4.2.2).
  package var lifetime: Int {
    if let explicitLifetime { return explicitLifetime }
    guard allowsHeuristics, let modified = headers["Last-Modified"].flatMap(HTTPDate.lenient) else {
      return 0
    }
    return min(max(0, ((date ?? receivedAt).unixSeconds - modified.unixSeconds) / 10), 86400)
  }

  package func decision(for request: Headers, at now: Date) -> Decision {
    let asked = CacheControl(request)
    let age = age(at: now)
    let wantsOrigin =
      asked.has("no-cache") || (request["Cache-Control"] == nil && request["Pragma"] == "no-cache")
    // If the clock has gone back, the age is unknown.
    if wantsOrigin || isOnlyAFallback || now + .seconds(1) < receivedAt { return .revalidate }
    if let limit = asked.seconds("max-age"), age >= limit { return .revalidate }
    let overdue = age + (asked.seconds("min-fresh") ?? 0) - lifetime
    if overdue < 0 { return .serve }
    guard mayBeServedStale, !asked.has("min-fresh") else { return .revalidate }
    if let tolerated = asked.seconds("max-stale"),
      asked.argument("max-stale") == nil || overdue <= tolerated
    {
      return .serve
    }
    return overdue < CacheControl(headers).seconds("stale-while-revalidate") ?? 0
      ? .serveThenRevalidate : .revalidate
  }

  /// The fields that make a request conditional, with the validators exactly as they came.
  package var conditions: Headers {
    isOnlyAFallback
      ? Headers() : Self.conditions(etag: headers["ETag"], lastModified: headers["Last-Modified"])
  }

  package static func conditions(etag: String?, lastModified: String?) -> Headers {
    var conditions = Headers()
    if let etag { conditions.append("If-None-Match", etag) }
    if let lastModified { conditions.append("If-Modified-Since", lastModified) }
    return conditions
  }

  // MARK: After the response

  /// Section 3.
  package func isStorable(for request: Headers) -> Bool {
    let control = CacheControl(headers)
    guard status >= 200, status != 206, status != 304, !CacheControl(request).has("no-store"),
      !headers.list("Vary").contains("*")
    else { return false }
    let isForbidden =
      control.has("must-understand")
      ? !Self.understoodStatuses.contains { $0 ~= status } : control.has("no-store")
    return !isForbidden && (isCacheable || isOnlyAFallback)
  }

  /// The fields that may be kept (section 3.1). Cookies never are: other users may read the cache.
  package var storableHeaders: Headers {
    let qualified = CacheControl(headers).argument("no-cache")?.parts(",") ?? []
    let dropped = Self.unstoredFields.union(
      (headers.list("Connection") + qualified).map { $0.trimmed.lowercased() })
    return headers.filter { !dropped.contains($0.name.lowercased()) }
  }

  /// This response as a 304 has confirmed it (section 3.2). The fields that describe the saved bytes stay.
  package func updated(by confirmation: CachePolicy) -> CachePolicy {
    let describesBody = ["content-length", "content-encoding", "content-range"]
    let fresh = confirmation.storableHeaders.fields.filter {
      !describesBody.contains($0.name.lowercased())
    }
    let replaced = Set(fresh.map { $0.name.lowercased() } + ["age", "date"])
    let fields = headers.fields.filter { !replaced.contains($0.name.lowercased()) } + fresh
    return CachePolicy(
      status: status, headers: Headers(fields), requestedAt: confirmation.requestedAt,
      receivedAt: confirmation.receivedAt)
  }

  /// Whether this response may stand in when the origin is down (section 4.2.4, and RFC 5861).
  package func mayReplaceError(for request: Headers, at now: Date) -> Bool {
    let overdue = age(at: now) - lifetime
    guard status < 500 else { return false }
    if overdue < 0 { return true }
    let window =
      CacheControl(request).seconds("stale-if-error")
      ?? CacheControl(headers).seconds("stale-if-error")
    return mayBeServedStale && overdue <= window ?? .max
  }

  private var date: Date? { headers["Date"].flatMap(HTTPDate.lenient) }

  private var isCacheable: Bool {
    allowsHeuristics || CacheControl(headers).has("max-age") || headers["Expires"] != nil
  }

  /// A temporary redirect that section 3 would not have stored. It is kept all the same, since it is the only way to the
  /// saved page when the origin cannot be asked, and is used only then.
  private var isOnlyAFallback: Bool {
    [302, 303, 307].contains(status) && headers["Location"] != nil && !isCacheable
  }

  private var allowsHeuristics: Bool {
    let control = CacheControl(headers)
    return Self.heuristicStatuses.contains(status) || control.has("public")
      || control.has("private")
  }

  private var mayBeServedStale: Bool {
    let control = CacheControl(headers)
    return !control.has("must-revalidate")
      && !(control.has("no-cache") && control.argument("no-cache") == nil)
  }
}
