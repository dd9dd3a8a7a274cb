import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// The one way to an origin, for sources, streams, follow-ups and `get`. It keeps requests within
/// their connections, budgets, turns, pauses and quota, and secrets to their origin across redirects.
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

    /// Throws unless the response is a 2xx with the whole body.
    func checkIsWholeSuccess() throws {
      guard HTTPStatus.isWholeSuccess(response.status) else { throw failure ?? response.failure }
    }
  }

  private struct HostKey: Hashable {
    let source: String?
    let name: String

    /// All sources share the connections for links, and so do a host's ports and schemes.
    init(for url: WebURL, _ policy: FetchPolicy) {
      source = policy.isForLinks ? nil : policy.sourceName
      name = policy.isForLinks ? url.hostName : url.origin
    }
  }

  package nonisolated static let userAgent = "syncworker/\(productVersion)"

  /// Of an error's body, a job looks only at the start.
  private static let errorBodyLimit = 65536

  /// How many requests have been answered.
  private(set) var requestCount = 0
  let pauses: PauseKeeper
  let serverClocks = ServerClocks()
  private let transport: Transport
  private let clock: WallClock
  private let log: Log
  private let connections = KeyedSemaphore<HostKey>()
  private let descriptors: FairShare
  /// For the requests whose bodies the spool has had no room for.
  private let unspooled = FairShare(places: 2)
  private let turns = HostTurns()

  package init(transport: Transport, clock: WallClock, log: Log) {
    self.transport = transport
    self.clock = clock
    self.log = log
    pauses = PauseKeeper(clock: clock)
    descriptors = FairShare(places: transport.descriptors.requests)
  }

  /// Hands `step` the request for a URL, and then one for each redirect that it returns.
  func followingRedirects(
    _ fetch: Fetch, policy: FetchPolicy, step: (Request) async throws -> Exchange
  ) async throws -> Exchange {
    var redirects = Redirects(
      configuredURL: fetch.foundAt ?? fetch.url, allowsPrivateHosts: policy.allowsPrivateHosts)
    var url = fetch.url
    var body = fetch.body?.json.bytes
    while true {
      let request = Self.request(to: url, body: body, for: fetch, policy, redirects)
      let exchange = try await step(request)
      guard policy.followsRedirects,
        let next = try redirects.next(after: exchange.response, from: url)
      else { return exchange }
      url = next
      body = try redirects.body(body, after: exchange.response, to: next)
    }
  }

  /// Sends one request when its turn comes. Throws if it is paused or gets no response.
  func send(_ request: Request, for fetch: Fetch, in session: FetchSession) async throws -> Exchange
  {
    var request = request
    request.spool = session.policy.spool
    let call = Call(request: request, fetch: fetch, session: session)
    while true {
      do {
        return try await attempt(call)
      } catch let failure as Failure where failure.isPause {
        guard let end = pauses.endToWaitFor(after: failure, of: call) else { throw failure }
        try await clock.sleep(until: end)
      }
    }
  }

  private func attempt(_ call: Call) async throws -> Exchange {
    let session = call.session
    if session.hasStoredPauses { try await pauses.checkStored(for: call) }
    try await session.checkPermission?(call.request.url)
    // A stream keeps its connection for good, so it waits for none.
    if call.request.stream != nil {
      if let rule = call.rule { try await takeTurn(under: rule, for: call) }
      return try await sendNow(call)
    }
    let host = HostKey(for: call.request.url, session.policy)
    return try await connections.withTurn(host, limit: session.policy.connections) {
      do {
        return try await sendInTurn(call)
      } catch is Spool.Overflow {
        var again = call
        again.request.spool = nil
        let permit = try await unspooled.take(for: host.name)
        defer { permit.release() }
        return try await sendInTurn(again)
      }
    }
  }

  private func takeTurn(under rule: HostRules.Rule, for call: Call) async throws {
    try await turns.take(under: rule, in: call.session) { try pauses.checkRecent(for: call) }
  }

  private func sendInTurn(_ call: Call) async throws -> Exchange {
    if let rule = call.rule { try await takeTurn(under: rule, for: call) }
    let permit = try await descriptors.take(for: call.request.url.origin)
    defer { permit.release() }
    return try await sendNow(call)
  }

  private func sendNow(_ call: Call) async throws -> Exchange {
    try pauses.checkRecent(for: call)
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
    do {
      exchange.failure = try await learn(from: exchange.response, to: call)
    } catch {
      call.session.bodies?.settle(exchange.charge)
      throw error
    }
    return exchange
  }

  /// Saves whatever a response means for later requests. Returns what an error means for this one.
  private func learn(from response: Response, to call: Call) async throws -> Failure? {
    let session = call.session
    session.begin()
    serverClocks.note(response, at: clock.now)
    var failure = HTTPStatus.isError(response.status) ? call.fetch.explain(response) : nil
    if failure?.kind == .quotaSpent, let quota = session.policy.quota {
      let now = clock.now
      failure = try await session.write { try quota.exhaust(in: $0, at: now) } ?? failure
    } else {
      let earned = pauses.earned(by: response, meaning: failure, to: call)
      for pause in earned { try await session.save(pause) }
      // Our own caution leaves the failure as it is.
      let binding = earned.filter { $0.cause != .backoff }.max { $0.end < $1.end }
      // So does a limit that was used up by a request for something that is not there.
      let isAnswered = failure?.kind == .missing && response.status != HTTPStatus.forbidden
      if failure != nil, !isAnswered, let binding { failure = binding.failure }
    }
    if let rule = call.rule, call.request.stream == nil {
      try await turns.noteReply(under: rule, in: session)
    }
    return failure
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

  /// A unit is booked before its request leaves, so that a kill cannot lose it.
  private func send(_ call: Call, charging quota: QuotaLedger) async throws -> Arrival {
    let chargedAt = clock.now
    try await call.session.write { try quota.charge(in: $0, at: chargedAt) }
    let result = await Result {
      try pauses.checkRecent(for: call)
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

  private static func request(
    to url: WebURL, body: [UInt8]?, for fetch: Fetch, _ policy: FetchPolicy, _ redirects: Redirects
  ) -> Request {
    var request = Request(url: url, timeout: policy.timeout, bodyLimit: policy.bodyLimit)
    if redirects.isConfiguredOrigin(url) { request.headers = policy.headers }
    request.headers.append(redirects.headers(fetch.headers, for: url))
    request.body = body
    request.objection = fetch.objection
    if body != nil, request.headers["Content-Type"] == nil {
      request.headers.append("Content-Type", "application/json")
    } else if body == nil, fetch.body != nil {
      request.headers["Content-Type"] = nil
    }
    if let comment = policy.agentComment, request.headers["User-Agent"] == nil {
      request.headers.append("User-Agent", "\(userAgent) (\(comment))")
    }
    request.mayReachPrivateAddress = redirects.mayReachPrivateAddress(url)
    return request
  }
}
