import SyncCore

// What is kept of a response.
extension CachePolicy {
  private static let understoodStatuses = [
    200...205, 300...303, 307...308, 400...417, 421...422, 426...426, 500...505,
  ]
  private static let unstoredFields: Set = [
    "connection", "keep-alive", "proxy-connection", "proxy-authenticate",
    "proxy-authentication-info", "proxy-authorization", "te", "transfer-encoding", "upgrade",
    "set-cookie", "set-cookie2",
  ]
  private static let bodyFields = ["content-length", "content-encoding", "content-range"]

  /// Section 3.
  package func isStorable(for request: Headers) -> Bool {
    guard isWholeAnswer, !forbidsStoring else { return false }
    if CacheControl(request).has("no-store") { return false }
    if headers.list("Vary").contains("*") { return false }
    return isCacheable || isOnlyAFallback
  }

  /// The fields that may be kept (section 3.1). Cookies never are: other users may read the cache.
  package var storableHeaders: Headers {
    let hopByHop = headers.list("Connection")
    let uncacheable = CacheControl(headers).argument("no-cache")?.parts(",") ?? []
    let listed = (hopByHop + uncacheable).map { $0.trimmed.lowercased() }
    let dropped = Self.unstoredFields.union(listed)
    return headers.filter { !dropped.contains($0.name.lowercased()) }
  }

  /// This response as a 304 has confirmed it (section 3.2). The fields that describe the saved
  /// bytes stay.
  package func updated(by confirmation: CachePolicy) -> CachePolicy {
    let offered = confirmation.storableHeaders.fields
    let fresh = offered.filter { !Self.bodyFields.contains($0.name.lowercased()) }
    let replacedNames = Set(fresh.map { $0.name.lowercased() } + ["age", "date"])
    let kept = headers.fields.filter { !replacedNames.contains($0.name.lowercased()) }
    return CachePolicy(
      status: status,
      headers: Headers(kept + fresh),
      requestedAt: confirmation.requestedAt,
      receivedAt: confirmation.receivedAt
    )
  }

  private var isWholeAnswer: Bool {
    HTTPStatus.isFinal(status) && status != HTTPStatus.partialContent
      && status != HTTPStatus.notModified
  }

  private var forbidsStoring: Bool {
    let control = CacheControl(headers)
    guard control.has("must-understand") else { return control.has("no-store") }
    let isUnderstood = Self.understoodStatuses.contains { $0.contains(status) }
    return !isUnderstood
  }
}
