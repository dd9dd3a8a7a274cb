import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// The one way to an origin, for sources, streams, downloads and `get`. It sends each request
/// through the gate and within its budgets, and keeps secrets to their origin across redirects.
@Loop package final class HTTPClient {
  /// A response of any status, and where it came from.
  struct Exchange: Sendable {
    let url: WebURL
    var response: Response
    let fetchNumber: FetchNumber
    /// What a status of 400 or more means for the caller.
    var failure: Failure?
    /// For the body of a success. It has to be settled with the session's account.
    var charge: Permit?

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
  let gate: Gate
  let tokens: TokenKeeper
  let serverClocks = ServerClocks()
  private let transport: Transport
  private let log: Log
  private let connections = KeyedSemaphore<HostKey>()
  private let descriptors: FairShare
  /// For the requests whose bodies the spool has had no room for.
  private let unspooled = FairShare(places: 2)

  package init(transport: Transport, clock: WallClock, log: Log) {
    self.transport = transport
    self.log = log
    gate = Gate(clock: clock)
    tokens = TokenKeeper(clock: clock)
    descriptors = FairShare(places: transport.descriptors.requests)
  }

  /// Hands `step` the request for a URL, and then one for each redirect that it returns.
  func followingRedirects(
    _ fetch: Fetch, policy: FetchPolicy, step: (Request) async throws -> Exchange
  ) async throws -> Exchange {
    var redirects = Redirects(
      configuredURL: fetch.configuredURL, allowsPrivateHosts: policy.allowsPrivateHosts)
    var url = fetch.url
    var body = fetch.body?.json.bytes
    while true {
      // A link may have repeated the token, which travels in its header.
      if policy.login != nil { url = url.withoutBlankedParameters }
      let request = Self.request(to: url, body: body, for: fetch, policy, redirects)
      let exchange = try await step(request)
      guard policy.followsRedirects,
        let next = try redirects.next(after: exchange.response, from: url)
      else { return exchange }
      url = next
      body = try redirects.body(body, after: exchange.response, to: next)
    }
  }

  /// Sends a fetch as it is, and follows its redirects.
  func send(_ fetch: Fetch, in session: FetchSession) async throws -> Exchange {
    try await followingRedirects(fetch, policy: session.policy) {
      try await send($0, for: fetch, in: session)
    }
  }

  /// Sends one request when its turn comes. Throws if it is paused or gets no response.
  func send(_ request: Request, for fetch: Fetch, in session: FetchSession) async throws -> Exchange
  {
    var request = request
    request.spool = session.policy.spool
    let call = Call(request: request, fetch: fetch, session: session)
    try await session.checkPermission?(request.url)
    guard let login = session.policy.login, fetch.isConfiguredOrigin(request.url) else {
      return try await sendInTurn(call)
    }
    return try await send(call, as: login)
  }

  func sendInTurn(_ call: Call) async throws -> Exchange {
    // A stream keeps its connection for good, so it waits for none.
    if call.request.stream != nil { return try await send(call) }
    let policy = call.session.policy
    let host = HostKey(for: call.request.url, policy)
    return try await connections.withTurn(host, limit: policy.connections) {
      do {
        return try await send(call)
      } catch is Spool.Overflow {
        var again = call
        again.request.spool = nil
        let permit = try await unspooled.take(for: host.name)
        defer { permit.release() }
        return try await send(again)
      }
    }
  }

  private func send(_ call: Call) async throws -> Exchange {
    let isStream = call.request.stream != nil
    let permit = isStream ? nil : try await descriptors.take(for: call.request.url.origin)
    defer { permit?.release() }
    // This is the last wait, so that nothing leaves after a pause has begun.
    let chargedAt = try await gate.admit(call)
    let fetchNumber = FetchNumber.next()
    let arrival: Arrival
    do {
      arrival = try await transport.receive(call.request)
    } catch let failure as Failure where failure.kind == .unreachable {
      if let chargedAt { try await gate.refund(call, chargedAt: chargedAt, asNotModified: false) }
      throw failure
    }
    if let chargedAt, arrival.status == HTTPStatus.notModified {
      try await gate.refund(call, chargedAt: chargedAt, asNotModified: true)
    }
    requestCount += 1
    log.debug(call.session.policy.logLine("\(arrival.status) \(call.request.url.redacted)"))

    var exchange = try await take(arrival, of: call, fetchNumber: fetchNumber)
    call.session.begin()
    serverClocks.note(exchange.response, at: gate.clock.now)
    do {
      exchange.failure = try await gate.learn(from: exchange.response, to: call)
    } catch {
      call.session.bodies?.settle(exchange.charge)
      throw error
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
        url: call.request.url, response: call.token?.blanked(in: response) ?? response,
        fetchNumber: fetchNumber, charge: charge)
    } catch {
      bodies?.settle(charge)
      throw error
    }
  }

  private static func request(
    to url: WebURL, body: [UInt8]?, for fetch: Fetch, _ policy: FetchPolicy, _ redirects: Redirects
  ) -> Request {
    var request = Request(url: url, timeout: policy.timeout, bodyLimit: policy.bodyLimit)
    if redirects.isConfiguredOrigin(url) { request.headers = policy.headers }
    request.headers.append(redirects.headers(fetch.headers, for: url))
    request.body = body
    request.takesStartOfBody = policy.takesStartOfBody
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
