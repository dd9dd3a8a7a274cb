import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// The one way to an origin, for sources, streams, follow-ups and `get`. It keeps requests within
/// their connections, pauses and quota, and secrets to their origin across redirects.
@Loop package final class HTTPClient {
  /// A response of any status, and where it came from.
  struct Exchange: Sendable {
    let url: WebURL
    var response: Response
    let fetchNumber: FetchNumber
    /// What a status of 400 or more means for the caller.
    var failure: Failure?
  }

  private struct HostKey: Hashable {
    let source: String?
    let origin: String
  }

  package nonisolated static let userAgent = "syncworker/\(productVersion)"

  /// How many requests have been answered.
  private(set) var requestCount = 0
  private let transport: Transport
  private let clock: WallClock
  private let log: Log
  private let connections = KeyedSemaphore<HostKey>()
  private var recentPauses = RecentPauses()

  package init(transport: Transport, clock: WallClock, log: Log) {
    self.transport = transport
    self.clock = clock
    self.log = log
  }

  /// Hands `step` the request for a URL, and then one for each redirect that it returns.
  func follow(
    _ fetch: Fetch, policy: FetchPolicy, step: (Request) async throws -> Exchange
  ) async throws -> Exchange {
    var redirects = Redirects(
      configuredURL: fetch.foundAt ?? fetch.url, allowsPrivateHosts: policy.allowsPrivateHosts)
    var url = fetch.url
    while true {
      let exchange = try await step(Self.request(to: url, for: fetch, policy, redirects))
      guard policy.followsRedirects,
        let next = try redirects.next(after: exchange.response, from: url)
      else { return exchange }
      url = next
    }
  }

  /// Sends one request when its turn comes. Throws if it is paused or gets no response.
  func send(_ request: Request, for fetch: Fetch, in session: FetchSession) async throws -> Exchange
  {
    let stored = try await session.storedPauses(
      on: [request.host, session.subject(of: fetch, isStream: request.stream != nil)])
    try checkPauses(stored, for: fetch, heedsBackoff: !session.policy.ignoresBackoff)
    // A stream keeps its connection for good, so it waits for none.
    if request.stream != nil { return try await sendNow(request, for: fetch, in: session) }
    let host = HostKey(source: session.policy.sourceName, origin: request.url.origin)
    return try await connections.withTurn(host, limit: session.policy.connections) {
      try await sendNow(request, for: fetch, in: session)
    }
  }

  /// For when the clock has gone back. The store's copies of the pauses keep their length.
  func forgetRecentPauses() {
    recentPauses = RecentPauses()
  }

  private func sendNow(
    _ request: Request, for fetch: Fetch, in session: FetchSession
  ) async throws -> Exchange {
    if let recent = recentPauses.pause(on: request.host) {
      let isNewerThanJob = recent.earnedAt > session.firstFetch
      let heedsBackoff = isNewerThanJob || !session.policy.ignoresBackoff
      try checkPauses([recent.pause], for: fetch, heedsBackoff: heedsBackoff)
    }
    let quota = fetch.costsQuota ? session.policy.quota : nil
    let fetchNumber = FetchNumber.next()
    let response = try await transmit(request, charging: quota, in: session)
    requestCount += 1
    log.debug(Self.logLine(for: request, status: response.status, policy: session.policy))
    var exchange = Exchange(url: request.url, response: response, fetchNumber: fetchNumber)
    if HTTPStatus.isError(response.status) {
      exchange.failure = try await handleError(response, to: request, for: fetch, in: session)
    }
    return exchange
  }

  private func checkPauses(_ pauses: [Pause], for fetch: Fetch, heedsBackoff: Bool) throws {
    guard !pauses.isEmpty else { return }
    let regard = Pause.Regard(heedsBackoff: heedsBackoff, heedsGone: fetch.stopsWhenGone)
    if let pause = Pause.binding(among: pauses, regard: regard, at: clock.now) {
      throw pause.failure
    }
  }

  /// A unit is booked before its request leaves, so that a kill cannot lose it.
  private func transmit(
    _ request: Request, charging quota: QuotaLedger?, in session: FetchSession
  ) async throws -> Response {
    guard let quota else { return try await transport.send(request) }
    let chargedAt = clock.now
    try await session.write { try quota.charge(in: $0, at: chargedAt) }
    let result = await Result { try await transport.send(request) }
    let isNotModified = result.success?.status == HTTPStatus.notModified
    if isNotModified || result.failure?.kind == .unreachable {
      try await session.write {
        try quota.refund(chargedAt: chargedAt, asNotModified: isNotModified, in: $0)
      }
    }
    return try result.get()
  }

  /// Saves whatever an error means for later requests, and returns what it means for this one.
  private func handleError(
    _ response: Response, to request: Request, for fetch: Fetch, in session: FetchSession
  ) async throws -> Failure {
    let now = clock.now
    let failure = fetch.explain(response)
    if failure.kind == .quotaSpent, let quota = session.policy.quota {
      return try await session.write { try quota.exhaust(in: $0, at: now) } ?? failure
    }
    var scrubbed = response
    scrubbed.reason = Secrets.scrub(response.reason, of: session.policy.secrets)
    let url = session.subject(of: fetch, isStream: request.stream != nil)
    let pause = Pause(
      after: scrubbed, host: request.host, url: url,
      stopsWhenGone: fetch.stopsWhenGone, at: now)
    guard let pause else { return failure }
    if pause.subject == request.host { recentPauses.add(pause, at: now) }
    try await session.save(pause)
    return pause.cause == .backoff ? failure : pause.failure
  }

  private static func request(
    to url: WebURL, for fetch: Fetch, _ policy: FetchPolicy, _ redirects: Redirects
  ) -> Request {
    var request = Request(url: url, timeout: policy.timeout, bodyLimit: policy.bodyLimit)
    if redirects.isConfiguredOrigin(url) { request.headers = policy.headers }
    request.headers.append(redirects.headers(fetch.headers, for: url))
    if let comment = policy.agentComment, request.headers["User-Agent"] == nil {
      request.headers.append("User-Agent", "\(userAgent) (\(comment))")
    }
    request.mayReachPrivateAddress = redirects.mayReachPrivateAddress(url)
    return request
  }

  private static func logLine(for request: Request, status: Int, policy: FetchPolicy) -> String {
    let line = "\(status) \(Secrets.scrub(request.url.redacted, of: policy.secrets))"
    return policy.sourceName.map { "\($0): \(line)" } ?? line
  }
}

extension Request {
  fileprivate var host: Pause.Subject { .host(origin: url.origin) }
}
