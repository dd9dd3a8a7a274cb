import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP

/// `syncworker get`: a private HTTP cache for any URL. It works without its store, as a plain client.
package struct ReadThroughCache: Sendable {
  package enum Mode: Sendable {
    case normal
    /// Ask the origin even if the saved copy is fresh.
    case refresh
    /// Never ask the origin.
    case offline
  }

  package struct Delivery: Sendable {
    /// With `Age` and `Cache-Status` (RFC 9211) added.
    package var response: Response
    /// To be run once the response has been handed over (`stale-while-revalidate`).
    package var revalidation: (@Sendable () async -> Void)?
  }

  private static let timeout = Duration.seconds(30)
  private let shelf: ResponseShelf
  private let transport: Transport
  private let clock: WallClock
  private let log: Log

  /// `limits` count only if the database was never given any.
  package init(store: Store?, limits: Limits, transport: Transport, clock: WallClock, log: Log) {
    shelf = ResponseShelf(store: store, fallback: limits, log: log)
    (self.transport, self.clock, self.log) = (transport, clock, log)
  }

  package func get(_ url: WebURL, headers: Headers, mode: Mode, followsRedirects: Bool) async throws
    -> Delivery
  {
    var redirects = Redirects(home: url, allowsPrivateHosts: false)
    var request = Request(url: url, timeout: Self.timeout, bodyLimit: shelf.limits.maxBody)
    let mode = CacheControl(headers).has("only-if-cached") ? .offline : mode
    while true {
      request.headers = redirects.headers(headers, for: request.url)
      request.mayReachPrivateAddress = redirects.mayReachPrivateAddress(request.url)
      let delivery = try await deliver(request, mode: mode)
      guard followsRedirects,
        let next = try redirects.next(after: delivery.response, from: request.url)
      else {
        return delivery
      }
      await delivery.revalidation?()
      request.url = next
    }
  }

  private func deliver(_ request: Request, mode: Mode) async throws -> Delivery {
    // A caller's own conditions and ranges are between it and the origin.
    let isPartial = request.headers.fields.contains {
      $0.name.lowercased().hasPrefix("if-") || $0.name.equalsIgnoringCase("Range")
    }
    let saved = isPartial ? nil : shelf.find(request, at: clock.now)
    let decision =
      mode == .refresh ? .revalidate : saved?.policy.decision(for: request.headers, at: clock.now)
    guard let saved, mode == .offline || decision != .revalidate else {
      guard mode != .offline else {
        throw Failure(.missing, "nothing is saved for \(request.url.redacted)")
      }
      return Delivery(response: try await ask(request, saved: saved))
    }
    shelf.touch(saved, at: clock.now)
    var delivery = Delivery(
      response: serve(
        saved, status: "hit; ttl=\(saved.policy.lifetime - saved.policy.age(at: clock.now))"))
    if mode == .normal, decision == .serveThenRevalidate {
      delivery.revalidation = { _ = try? await ask(request, saved: saved) }
    }
    return delivery
  }

  private func ask(_ request: Request, saved: ResponseShelf.Item?) async throws -> Response {
    let requestedAt = clock.now
    var conditional = request
    if let saved { conditional.headers.append(saved.policy.conditions) }
    let result = await Result {
      if let pause = shelf.pause(for: request.url, at: requestedAt) { throw pause.failure }
      return try await transport.send(conditional)
    }
    let response = try? result.get()
    if let response { log.debug("\(response.status) \(request.url.redacted)") }
    shelf.count(response, to: request.url, wasSent: result.failure?.isPause != true, at: clock.now)
    if let trouble = result.failure ?? response?.failure, trouble.isTransient || trouble.isPause,
      let saved,
      saved.policy.mayReplaceError(for: request.headers, at: clock.now)
    {
      log.warning(
        "\(request.url.redacted): \(trouble); serving the copy from \(saved.policy.receivedAt.timestamp)"
      )
      return serve(saved, status: "fwd=stale; detail=origin-down")
    }

    var fresh = try result.get()
    let policy = CachePolicy(
      status: fresh.status, headers: fresh.headers, requestedAt: requestedAt, receivedAt: clock.now)
    if fresh.status == 304, var saved {
      let old = saved
      saved.policy = saved.policy.updated(by: policy)
      shelf.put(saved, for: request, replacing: old)
      var served = serve(saved, status: "fwd=stale; fwd-status=304")
      served.headers.append(fresh.headers.filter { $0.name.lowercased().hasPrefix("set-cookie") })
      return served
    }
    let isStored = shelf.put(
      ResponseShelf.Item(policy: policy, reason: fresh.reason, body: fresh.body), for: request,
      replacing: saved)
    if fresh.headers["Age"] == nil { fresh.headers["Age"] = "0" }
    let status =
      "syncworker; fwd=\(saved == nil ? "miss" : "stale"); fwd-status=\(fresh.status)"
      + (isStored ? "; stored" : "")
    fresh.headers.append("Cache-Status", status)
    return fresh
  }

  private func serve(_ item: ResponseShelf.Item, status: String) -> Response {
    var response = Response(
      status: item.policy.status, reason: item.reason, headers: item.policy.headers, body: item.body
    )
    response.headers["Age"] = String(item.policy.age(at: clock.now))
    response.headers.append("Cache-Status", "syncworker; " + status)
    return response
  }
}
