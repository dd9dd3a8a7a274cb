import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// The one way to an origin, for sources, streams, follow-ups and `get`. It keeps requests within
/// their connections, budgets, pauses and quota, and secrets to their origin across redirects.
@Loop package final class HTTPClient {
  /// A response of any status, and where it came from.
  struct Exchange: Sendable {
    let url: WebURL
    var response: Response
    let fetchNumber: FetchNumber
    /// What a status of 400 or more means for the caller.
    var failure: Failure?
    /// For the body of a success. It has to be settled with the session's account.
    var charge: BodyAccount.Charge?
  }

  /// One request of a fetch, which may take several.
  @Loop private struct Call {
    var request: Request
    let fetch: Fetch
    let session: FetchSession

    var host: Pause.Subject { .host(origin: request.url.origin) }
    var url: Pause.Subject { session.subject(of: fetch, isStream: request.stream != nil) }
    var subjects: [Pause.Subject] { [host, url] }
  }

  private struct HostKey: Hashable {
    let source: String?
    let origin: String
  }

  package nonisolated static let userAgent = "syncworker/\(productVersion)"

  /// Of an error's body, a job looks only at the start.
  private static let errorBodyLimit = 65536

  /// How many requests have been answered.
  private(set) var requestCount = 0
  private let transport: Transport
  private let clock: WallClock
  private let log: Log
  private let connections = KeyedSemaphore<HostKey>()
  private let descriptors: FairShare
  /// For the requests whose bodies the spool has had no room for.
  private let unspooled = FairShare(places: 2)
  private var recentPauses = RecentPauses()

  package init(transport: Transport, clock: WallClock, log: Log) {
    self.transport = transport
    self.clock = clock
    self.log = log
    descriptors = FairShare(places: transport.descriptors.requests)
  }

  /// Hands `step` the request for a URL, and then one for each redirect that it returns.
  func followingRedirects(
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
    var request = request
    request.spool = session.policy.spool
    let call = Call(request: request, fetch: fetch, session: session)
    if session.hasStoredPauses {
      let stored = try await session.storedPauses(on: call.subjects)
      try check(stored, for: call, heedsBackoff: !session.policy.ignoresBackoff)
    }
    // A stream keeps its connection for good, so it waits for none.
    if request.stream != nil { return try await sendNow(call) }
    let host = HostKey(source: session.policy.sourceName, origin: request.url.origin)
    return try await connections.withTurn(host, limit: session.policy.connections) {
      do {
        return try await sendInTurn(call)
      } catch is Spool.Overflow {
        var again = call
        again.request.spool = nil
        let permit = try await unspooled.take(for: host.origin)
        defer { permit.release() }
        return try await sendInTurn(again)
      }
    }
  }

  func forgetEndedPauses() {
    recentPauses.removeEnded(at: clock.now)
  }

  /// For when the clock has gone back. The store's copies keep their length.
  func forgetAllPauses() {
    recentPauses = RecentPauses()
  }

  private func sendInTurn(_ call: Call) async throws -> Exchange {
    let permit = try await descriptors.take(for: call.request.url.origin)
    defer { permit.release() }
    return try await sendNow(call)
  }

  private func sendNow(_ call: Call) async throws -> Exchange {
    try checkRecentPauses(for: call)
    let fetchNumber = FetchNumber.next()
    let arrival: Arrival
    if call.fetch.costsQuota, let quota = call.session.policy.quota {
      arrival = try await send(call, charging: quota)
    } else {
      arrival = try await transport.receive(call.request)
    }
    requestCount += 1
    log.debug(call.session.policy.logLine("\(arrival.status) \(call.request.url.redacted)"))
    var exchange = try await take(arrival, of: call, fetchNumber: fetchNumber)
    if HTTPStatus.isError(exchange.response.status) {
      exchange.failure = try await handleError(exchange.response, to: call)
    }
    return exchange
  }

  /// Waits until the body may be in memory.
  private func take(_ arrival: Arrival, of call: Call, fetchNumber: FetchNumber) async throws
    -> Exchange
  {
    let bodies = call.session.bodies
    let isWanted = bodies == nil || HTTPStatus.isWholeSuccess(arrival.status)
    let charge = isWanted ? try await bodies?.admit(bodyOf: arrival.bodySize) : nil
    do {
      let response = try arrival.response(bodyLimit: isWanted ? .max : Self.errorBodyLimit)
      return Exchange(
        url: call.request.url, response: response, fetchNumber: fetchNumber, charge: charge)
    } catch {
      bodies?.settle(charge)
      throw error
    }
  }

  private func checkRecentPauses(for call: Call) throws {
    guard !recentPauses.isEmpty else { return }
    let session = call.session
    let all = recentPauses.pauses(on: call.subjects)
    try check(all, for: call, heedsBackoff: !session.policy.ignoresBackoff)
    // No job ignores a backoff that has begun while it was running.
    let new = recentPauses.pauses(on: call.subjects, earnedAfter: session.firstFetch)
    try check(new, for: call, heedsBackoff: true)
  }

  private func check(_ pauses: [Pause], for call: Call, heedsBackoff: Bool) throws {
    let regard = Pause.Regard(heedsBackoff: heedsBackoff, heedsGone: call.fetch.stopsWhenGone)
    if let pause = Pause.binding(among: pauses, regard: regard, at: clock.now) {
      throw pause.failure
    }
  }

  /// A unit is booked before its request leaves, so that a kill cannot lose it.
  private func send(_ call: Call, charging quota: QuotaLedger) async throws -> Arrival {
    let chargedAt = clock.now
    try await call.session.write { try quota.charge(in: $0, at: chargedAt) }
    let result = await Result {
      try checkRecentPauses(for: call)
      return try await transport.receive(call.request)
    }
    let isNotModified = result.success?.status == HTTPStatus.notModified
    let hasNotLeft = result.failure.map { $0.kind == .unreachable || $0.isPause } ?? false
    if isNotModified || hasNotLeft {
      try await call.session.write {
        try quota.refund(chargedAt: chargedAt, asNotModified: isNotModified, in: $0)
      }
    }
    return try result.get()
  }

  /// Saves whatever an error means for later requests, and returns what it means for this one.
  private func handleError(_ response: Response, to call: Call) async throws -> Failure {
    let now = clock.now
    let policy = call.session.policy
    let failure = call.fetch.explain(response)
    if failure.kind == .quotaSpent, let quota = policy.quota {
      return try await call.session.write { try quota.exhaust(in: $0, at: now) } ?? failure
    }
    var scrubbed = response
    scrubbed.reason = Secrets.scrub(response.reason, of: policy.secrets)
    let pause = Pause(
      after: scrubbed, host: call.host, url: call.url, stopsWhenGone: call.fetch.stopsWhenGone,
      at: now)
    guard let pause else { return failure }
    recentPauses.add(pause, at: now)
    try await call.session.save(pause)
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
}
