import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// `syncworker get`: any URL, by the rules of a private HTTP cache. Each redirect is a response of
/// its own here. If the store is missing or fails, this is a plain client.
@Loop package final class ReadThrough {
  package enum Mode: Sendable {
    case normal
    /// Ask the origin even if the saved copy is fresh.
    case refresh
    /// Never ask the origin.
    case offline
  }

  private let mode: Mode
  private let client: HTTPClient
  private let session: FetchSession
  private let copies: SavedCopies
  private let log: Log
  /// The requests that were answered from a stale copy, under `stale-while-revalidate`.
  private var staleAnswers: [(request: Request, copy: SavedCopy)] = []

  /// `limits` count only if the database was never given any.
  package init(
    mode: Mode, followsRedirects: Bool, store: Store?, limits: Limits,
    hosts: HostRules = HostRules(),
    client: HTTPClient, clock: WallClock, log: Log
  ) async throws {
    self.mode = mode
    self.client = client
    self.log = log
    // If this fails, so will the session's own first read, which reports it.
    let storedLimits = try? await store?.read { try $0.settings.limits }
    var policy = FetchPolicy(bodyLimit: (storedLimits ?? limits).maxBody)
    policy.hosts = hosts
    policy.followsRedirects = followsRedirects
    policy.ignoresFreshness = mode == .refresh
    policy.ignoresBackoff = true
    session = try await FetchSession(policy, store: store, clock: clock) { failure in
      log.warning("\(failure); going on without the cache")
    }
    copies = SavedCopies(
      session: session, limits: storedLimits ?? limits, layout: store?.layout,
      log: log)
  }

  /// The response has `Age` and `Cache-Status` (RFC 9211) added.
  package func get(_ url: WebURL, headers: Headers) async throws -> Response {
    let isOffline = mode == .offline || CacheControl(headers).has("only-if-cached")
    var fetch = Fetch(url)
    fetch.headers = headers
    let exchange = try await client.followingRedirects(fetch, policy: session.policy) { request in
      let response = try await answer(request, isOffline: isOffline)
      return HTTPClient.Exchange(url: request.url, response: response, fetchNumber: .unknown)
    }
    try await pruneIfAsked()
    return exchange.response
  }

  package var owesRevalidation: Bool { !staleAnswers.isEmpty }

  /// To be called once the response has been handed over.
  package func revalidate() async {
    for (request, copy) in exchange(&staleAnswers, with: []) {
      let result = await Result {
        _ = try await ask(request, saved: copy)
        try await pruneIfAsked()
      }
      if let failure = result.failure {
        log.debug("\(request.url.redacted): not revalidated: \(failure)")
      }
    }
  }

  /// `get` may be all that ever runs on a cache, so it ends its own cycle.
  private func pruneIfAsked() async throws {
    guard session.activity != Status.Activity() else { return }
    _ = try await session.usingStore { store in
      try await Pruner(
        store: store, clock: session.clock, log: log, witness: client.serverClocks.witness
      ).prune()
    }
  }

  private var now: Date { session.clock.now }

  private func answer(_ request: Request, isOffline: Bool) async throws -> Response {
    guard let saved = try await copies.find(for: request) else {
      if isOffline { throw Failure(.missing, "nothing is saved for \(request.url.redacted)") }
      return try await ask(request, saved: nil)
    }
    if !isOffline {
      let decision = saved.policy.decision(for: request.headers, at: now)
      if decision == .revalidate || session.policy.ignoresFreshness {
        return try await ask(request, saved: saved)
      }
      if decision == .serveThenRevalidate { staleAnswers.append((request, saved)) }
    }
    try await copies.markUsed(saved)
    let timeToLive = saved.policy.lifetime - saved.policy.age(at: now)
    return saved.response(cacheStatus: "hit; ttl=\(timeToLive)", at: now)
  }

  private func ask(_ request: Request, saved: SavedCopy?) async throws -> Response {
    let requestedAt = now
    var conditional = request
    if let saved { conditional.headers.append(saved.policy.conditions) }
    let result = await Result {
      try await client.send(conditional, for: Fetch(request.url), in: session)
    }
    count(result)
    if let trouble = result.failure ?? result.success?.response.failure,
      trouble.isTransient || trouble.isPause,
      let saved, saved.policy.mayReplaceError(for: request.headers, at: now)
    {
      try await session.flush()
      let time = saved.policy.receivedAt.timestamp
      log.warning("\(request.url.redacted): \(trouble); serving the copy from \(time)")
      return saved.response(cacheStatus: "fwd=stale; detail=origin-down", at: now)
    }
    if result.failure != nil { try await session.flush() }
    return try await take(try result.get(), to: request, requestedAt: requestedAt, saved: saved)
  }

  private func take(
    _ exchange: HTTPClient.Exchange, to request: Request, requestedAt: Date, saved: SavedCopy?
  ) async throws -> Response {
    var response = exchange.response
    let received = SavedCopy(exchange, requestedAt: requestedAt, receivedAt: now)
    if response.status == HTTPStatus.notModified, let saved {
      let confirmed = saved.confirmed(by: received)
      try await copies.put(confirmed, for: request, replacing: saved)
      let cookies = response.headers.filter { $0.name.lowercased().hasPrefix("set-cookie") }
      response = confirmed.response(cacheStatus: "fwd=stale; fwd-status=304", at: now)
      response.headers.append(cookies)
      return response
    }
    let isSaved = try await copies.put(received, for: request, replacing: saved)
    if response.headers["Age"] == nil { response.headers["Age"] = "0" }
    let forwarding = "fwd=\(saved == nil ? "miss" : "stale"); fwd-status=\(response.status)"
    response.addCacheStatus(forwarding + (isSaved ? "; stored" : ""))
    return response
  }

  private func count(_ result: Result<HTTPClient.Exchange, any Error>) {
    switch result {
    case .success(let exchange) where exchange.response.status == HTTPStatus.notModified:
      session.count(\.notModified)
    case .success(let exchange) where exchange.failure == nil: session.count(\.downloaded)
    case .failure where result.failure?.isPause == true: break
    default: session.count(\.failed)
    }
  }
}
