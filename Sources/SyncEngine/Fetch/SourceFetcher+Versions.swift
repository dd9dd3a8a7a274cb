import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

// Finding the latest version of a URL, with as little traffic as its saved response allows.
extension SourceFetcher {
  /// `listedURL` is the URL exactly as an entry has it, for a body that readers look up.
  func identify(
    _ fetch: Fetch, role: ResponseIdentity.Role, listedAs listedURL: String? = nil
  ) -> ResponseIdentity {
    let cacheKey = fetch.url.cacheKey
    var variant = session.variant(of: fetch.url)
    // Two entries may spell one URL differently, and each must find its body.
    if let listedURL, listedURL != cacheKey { variant += Checksum(listedURL).hex }
    if let body = fetch.body { variant += session.digester.digest(body.json.text) }
    if let name = fetch.pagingHeader?.name, name != Fetch.PagingHeader.link {
      variant += Checksum(name).hex
    }
    if fetch.isConfiguredOrigin(fetch.url) { variant += account }
    return ResponseIdentity(
      role: role, source: source.name, cacheKey: cacheKey, variant: variant,
      url: listedURL ?? fetch.url.redacted)
  }

  /// The secrets are in an order that does not depend on how the config is written.
  func mask(for fetch: Fetch) -> SecretMask {
    func secrets(in headers: Headers) -> [String] {
      headers.fields.filter { !Secrets.isHarmless(header: $0.name) }.map(\.value).sorted()
    }
    let inHeaders = secrets(in: source.headers) + secrets(in: fetch.headers)
    let inBody = fetch.body?.secrets ?? []
    return SecretMask(fetch.url.credentials.sorted() + inHeaders + inBody + fetch.url.randomParts)
  }

  /// Nil also if its body is absent, since a 304 would then be of no use.
  func savedResponse(_ identity: ResponseIdentity) async throws -> ResponseRecord? {
    let now = services.clock.now
    let record = try await session.read { try $0.responses.record(for: identity, at: now) }
    return record?.hasBody == true ? record : nil
  }

  /// `isRepeat` says that the first answer has been of no use.
  func latestVersion(of fetch: Fetch, saved: ResponseRecord?, isRepeat: Bool = false) async throws
    -> Version
  {
    let version = try await askOnce(for: fetch, saved: saved, isRepeat: isRepeat)
    guard let lifetime = fetch.lifetime else { return version }
    let now = services.clock.now
    // It is no promise of the origin's, and must not put off the list's next refresh.
    yield.freshUntil = now
    if !version.evidence.isFromRequest {
      // Each use renews a record's other times, so only this one tells when it was asked for.
      let askedAt = version.record.freshUntil - source.schedule.trusted(freshness: lifetime)
      yield.ageOfReusedReplies = max(yield.ageOfReusedReplies, now.since(askedAt))
    }
    return version
  }

  private func askOnce(for fetch: Fetch, saved: ResponseRecord?, isRepeat: Bool) async throws
    -> Version
  {
    guard fetch.isShared, let sharedReplies else { return try await ask(for: fetch, saved: saved) }
    var own: Result<Version, any Error>?
    let shared = await Result {
      try await bodies.waiting {
        try await sharedReplies.value(for: "\(source.name) \(isRepeat) \(fetch.url.text)") {
          let result = await Result { try await ask(for: fetch, saved: saved) }
          own = result
          return try result.get().asShared
        }
      }
    }
    if let own { return try own.get() }
    if shared.failure != nil { sharedFailures.insert(fetch.url.text) }
    let version = try shared.get()
    if version.evidence.isFromRequest {
      yield.firstFetch = min(yield.firstFetch, version.record.fetchNumber)
    }
    return version
  }

  private func ask(for fetch: Fetch, saved: ResponseRecord?) async throws -> Version {
    let start = services.clock.now
    let saved = fetch.pagingHeader?.isRequired == true && saved?.nextPage == nil ? nil : saved
    if let saved, !session.policy.ignoresFreshness, rules.isFresh(saved, for: fetch.url, at: start)
    {
      // The origin's word on freshness confirms the entry, so its body must last as long.
      let record = rules.renewed(saved, at: start)
      return Version(evidence: .stillFresh, url: fetch.url, record: record, earlier: saved)
    }

    // The response whose validators went with the last request.
    var validated: ResponseRecord?
    let client = services.client
    let exchange = try await bodies.waiting {
      try await client.followingRedirects(fetch, policy: session.policy) { request in
        var request = request
        validated = saved.flatMap { rules.applies($0, to: request.url, at: start) ? $0 : nil }
        // To a POST, the answer for a tag that matches is not 304 but 412.
        if request.body != nil { validated = nil }
        if let validated { request.headers.append(rules.conditions(from: validated)) }
        return try await client.send(request, for: fetch, in: session)
      }
    }

    let now = services.clock.now
    guard exchange.response.status == HTTPStatus.notModified else {
      try exchange.checkIsWholeSuccess()
      return Version(
        evidence: .downloaded(body: exchange.response.body), url: exchange.url,
        record: rules.record(ofDownload: exchange, for: fetch, at: now), earlier: saved,
        charge: exchange.charge)
    }
    guard let validated else {
      throw Failure.invalidData("a 304 for a request that was not conditional")
    }
    let record = rules.record(validated, confirmedBy: exchange, for: fetch, at: now)
    return Version(evidence: .notModified, url: exchange.url, record: record, earlier: validated)
  }

  /// Counts a version that has proved usable, and saves it unless `identity` is nil.
  func keep(_ version: Version, as identity: ResponseIdentity?) async throws {
    var record = version.record
    yield.freshUntil = min(yield.freshUntil ?? .distantFuture, record.freshUntil)
    // Only a body expires, so the times of a response without one need no renewing.
    let renewal: UnsavedResponses.Write? = record.hasBody ? .renewal(record) : nil
    let write: UnsavedResponses.Write?
    switch version.evidence {
    case .downloaded(let body):
      if version.wasAsked { session.count(\.downloaded) }
      if let earlier = version.earlier {
        record.distrustsETag = rules.hasIgnoredETag(record, after: earlier, at: record.downloadedAt)
      }
      write = identity.map { .download(record, body: record.hasBody ? body : nil, as: $0) }
    case .notModified:
      if version.wasAsked { session.count(\.notModified) }
      let isMereRenewal = version.earlier.map(record.isMereRenewal(of:)) ?? false
      write = isMereRenewal ? renewal : .confirmation(record)
    case .stillFresh:
      write = renewal
    }
    guard let identity else { return }
    if identity.role == .ordinary { yield.checksums[identity.name] = record.checksum }
    if let write { try await session.add(write) }
  }

  /// Counts a failure of `body`, unless a pause, the cache or another job's request is its cause.
  func countingFailure<Value>(of fetch: Fetch, _ body: () async throws -> Value) async throws
    -> Value
  {
    do {
      return try await body()
    } catch let failure as Failure where failure.kind != .cache && !failure.isPause {
      if !sharedFailures.contains(fetch.url.text) { session.count(\.failed) }
      throw failure
    }
  }
}
