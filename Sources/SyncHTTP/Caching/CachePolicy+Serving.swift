import FoundationEssentials
import SyncCore

// Whether a saved response may answer a request.
extension CachePolicy {
  /// What to do before asking the origin.
  package enum Decision: Sendable {
    case serve
    /// Serve it now, and revalidate afterwards (`stale-while-revalidate`).
    case serveThenRevalidate
    case revalidate
  }

  package func decision(for request: Headers, at now: Date) -> Decision {
    if Self.insistsOnOrigin(request) || isOnlyAFallback { return .revalidate }
    // The age is then unknown.
    let hasClockGoneBack = now + .seconds(1) < receivedAt
    if hasClockGoneBack { return .revalidate }

    let asked = CacheControl(request)
    let age = age(at: now)
    if let maxAge = asked.seconds("max-age"), age >= maxAge { return .revalidate }

    let minFresh = asked.seconds("min-fresh") ?? 0
    let staleness = age + minFresh - lifetime
    if staleness < 0 { return .serve }
    guard mayBeServedStale, !asked.has("min-fresh") else { return .revalidate }

    if asked.hasWithoutArgument("max-stale") { return .serve }
    if let maxStale = asked.seconds("max-stale"), staleness <= maxStale { return .serve }

    let revalidationWindow = CacheControl(headers).seconds("stale-while-revalidate") ?? 0
    return staleness < revalidationWindow ? .serveThenRevalidate : .revalidate
  }

  /// The fields that make a request conditional, with the validators exactly as they came.
  package var conditions: Headers {
    if isOnlyAFallback { return Headers() }
    return Self.conditions(etag: headers["ETag"], lastModified: headers["Last-Modified"])
  }

  package static func conditions(etag: String?, lastModified: String?) -> Headers {
    var conditions = Headers()
    if let etag { conditions.append("If-None-Match", etag) }
    if let lastModified { conditions.append("If-Modified-Since", lastModified) }
    return conditions
  }

  /// Whether this response may stand in when the origin is down (section 4.2.4, and RFC 5861).
  package func mayReplaceError(for request: Headers, at now: Date) -> Bool {
    if HTTPStatus.isServerError(status) { return false }
    let staleness = age(at: now) - lifetime
    if staleness < 0 { return true }
    guard mayBeServedStale else { return false }

    let requestedWindow = CacheControl(request).seconds("stale-if-error")
    let offeredWindow = CacheControl(headers).seconds("stale-if-error")
    guard let window = requestedWindow ?? offeredWindow else { return true }
    return staleness <= window
  }

  private var mayBeServedStale: Bool {
    let control = CacheControl(headers)
    return !control.has("must-revalidate") && !control.hasWithoutArgument("no-cache")
  }

  private static func insistsOnOrigin(_ request: Headers) -> Bool {
    guard request["Cache-Control"] != nil else { return request["Pragma"] == "no-cache" }
    return CacheControl(request).has("no-cache")
  }
}
