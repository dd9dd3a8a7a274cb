import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources

/// Sends a source's requests politely and safely: within its connections, pauses and quota, and with its secrets kept
/// to their origin across redirects.
final class Courier: Sendable {
  private let source: ConfiguredSource
  private let services: Services
  private let isManual: Bool
  private let bodyLimit: Int
  private let hadPauses: Bool
  private let pauseCount: Int

  init(_ source: ConfiguredSource, services: Services, isManual: Bool, bodyLimit: Int) throws {
    (self.source, self.services, self.isManual, self.bodyLimit) = (
      source, services, isManual, bodyLimit
    )
    pauseCount = services.pauseCount.current
    hadPauses = try services.store.read { try $0.hasPauses(at: services.clock.now) }
  }

  /// Returns a 2xx or a 304 with the URL that gave it, and throws for anything else.
  func send(
    _ fetch: Fetch, scope: Pause.URLScope, stream: (@Sendable ([UInt8]) -> Bool)? = nil,
    conditions: (WebURL) -> Headers
  ) async throws -> (Response, WebURL) {
    var redirects = Redirects(
      home: fetch.foundAt ?? fetch.url, allowsPrivateHosts: source.allowsPrivateHosts)
    var url = fetch.url
    while true {
      var request = Request(url: url, timeout: source.timeout, bodyLimit: bodyLimit)
      // All of a source's own headers count as secrets, whatever their names.
      if redirects.isHome(url) { request.headers = source.headers }
      request.headers.append(redirects.headers(fetch.headers, for: url))
      request.headers.append(conditions(url))
      if let comment = source.traits.agentComment, request.headers["User-Agent"] == nil {
        request.headers.append("User-Agent", "\(Services.userAgent) (\(comment))")
      }
      request.mayReachPrivateAddress = redirects.mayReachPrivateAddress(url)
      // Firebase sends a keep-alive about every thirty seconds.
      if let stream { (request.stream, request.timeout) = (stream, source.timeout * 3) }
      let response = try await sendInTurn(request, for: fetch, scope: scope)
      if let next = try redirects.next(after: response, from: url) {
        url = next
        continue
      }
      guard response.status == 304 || (response.isSuccess && response.status != 206) else {
        throw response.failure
      }
      return (response, url)
    }
  }

  /// Whether a response holds the request's secrets, as a link to the next page often does.
  func echoesSecrets(in response: Response, to fetch: Fetch) -> Bool {
    let fields = (source.headers.fields + fetch.headers.fields).filter {
      !Secrets.isHarmless(header: $0.name)
    }
    let secrets = fetch.url.secrets + fields.map(\.value)
    return [response.body, response.headers["ETag"]?.wireBytes ?? []].contains {
      Secrets.occur(secrets, in: $0)
    }
  }

  private func sendInTurn(_ request: Request, for fetch: Fetch, scope: Pause.URLScope) async throws
    -> Response
  {
    let host = request.url.origin
    var request = request
    // A stream keeps its connection for good, so it takes no place in the lane.
    if request.stream == nil {
      (request.lane, request.brake) = services.route(to: host, for: source)
    }
    let hasNewPauses = services.pauseCount.current != pauseCount
    if hadPauses || hasNewPauses {
      let pause = try services.store.read {
        try $0.pause(
          host: host, url: scope.text, at: services.clock.now,
          ignoringBackoff: isManual && !hasNewPauses)
      }
      if let pause { throw pause.failure }
    }
    let response = try await sendOnQuota(request, ledger: fetch.costsQuota ? source.ledger : nil)
    services.requestCount.withLock { $0 += 1 }
    services.log.debug(
      "\(source.name): \(response.status) \(Secrets.scrub(request.url.redacted, of: source.secrets))"
    )
    guard response.status >= 400 else { return response }
    throw try failure(for: response, to: fetch, host: host, scope: scope)
  }

  private func sendOnQuota(_ request: Request, ledger: QuotaLedger?) async throws -> Response {
    guard let ledger else { return try await services.transport.send(request) }
    let now = services.clock.now
    try services.store.write { try ledger.charge(in: $0, at: now) }
    let result = await Result { try await services.transport.send(request) }
    let isNotModified = (try? result.get())?.status == 304
    if isNotModified || result.failure?.kind == .unreachable
      || (try? result.get())?.wasRequested == false
    {
      try services.store.write {
        try ledger.refund(asNotModified: isNotModified, chargedAt: now, in: $0)
      }
    }
    return try result.get()
  }

  private func failure(for response: Response, to fetch: Fetch, host: String, scope: Pause.URLScope)
    throws -> Failure
  {
    let (failure, now) = (fetch.explain(response), services.clock.now)
    defer { if response.status == 429 { services.releaseBrake(on: host) } }
    if failure.kind == .quotaSpent, let ledger = source.ledger {
      return try services.store.write { try ledger.exhaust(in: $0, at: now) }
    }
    var scrubbed = response
    scrubbed.reason = Secrets.scrub(response.reason, of: source.secrets)
    guard
      let pause = Pause(
        after: scrubbed, host: host, url: scope.text, stopsWhenGone: fetch.stopsWhenGone, at: now)
    else {
      return failure
    }
    try services.store.write { try $0.save(pause, source: source.name, at: now) }
    services.pauseCount.withLock { $0 += 1 }
    return pause.kind == .backoff ? failure : pause.failure
  }
}
