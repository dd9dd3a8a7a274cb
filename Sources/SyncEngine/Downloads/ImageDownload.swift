import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// Fetches and saves one image, and backs off from it if that fails.
@Loop struct ImageDownload {
  enum Kind: Sendable {
    /// It is revalidated now and then.
    case ofEntry
    /// It is fetched as its article is: once, and as a link.
    case inArticle
  }

  private static let mostBytes = 10_000_000
  private static let lackOfRoom = Failure(
    .refused, "there is no room for it within limits.max_size")
  /// Several lists of one run by hand may show an image, and one revalidation serves them all.
  private nonisolated static let leastAgeByHand = Duration.seconds(2)

  /// As the entry or the article has it.
  let url: String
  let kind: Kind
  let referrer: Referrer
  let terms: DownloadTerms

  nonisolated var source: ConfiguredSource { referrer.source }
  private var services: Services { terms.services }
  private var sizeLimit: SizeLimit { SizeLimit(terms.limits.maxSize) }

  func isSaved() async throws -> Bool {
    try await savedRecord() != nil
  }

  nonisolated func isWanted(in tables: Tables) throws -> Bool {
    try kind == .ofEntry
      ? tables.listings.hasEntry(withImage: url) : tables.articles.hasPicture(url)
  }

  nonisolated func isDue(_ saved: ResponseRecord?, at now: Date) -> Bool {
    guard let saved else { return true }
    guard kind == .ofEntry else { return false }
    let schedule = source.schedule
    let age = now.since(saved.validatedAt)
    let hasValidators = saved.etag != nil || saved.lastModified != nil
    guard hasValidators else { return age >= schedule.maxAge / 2 }
    let daily = schedule.trusted(freshness: .days(1))
    return now >= saved.freshUntil && age >= (terms.trigger == .hand ? Self.leastAgeByHand : daily)
  }

  /// Does nothing for an image that is current, or that nothing shows any more.
  func runIfWanted() async throws {
    guard try await services.store.read({ try isWanted(in: $0) }) else { return }
    if let saved = try await savedRecord() {
      if isDue(saved, at: services.clock.now) { try await run() }
    } else {
      guard sizeLimit.hasRoomToSpare(at: try await usedBytes()) else {
        throw described(Self.lackOfRoom)
      }
      try await run(needsRoom: true)
    }
  }

  /// With `needsRoom`, it is not saved if it would only push out something else.
  func run(needsRoom: Bool = false) async throws {
    guard let target = WebURL(url) else { return }
    let fetch = kind == .ofEntry ? referrer.fetch(ofImage: target) : referrer.fetch(ofLink: target)
    let fetcher = try await fetcher(for: fetch)
    defer { fetcher.close() }
    fetcher.session.image = url
    let result = await Result {
      try await fetcher.keepImage(fetch, listedAs: url) { version in
        guard let type = version.download.flatMap(ImageFormat.contentType(of:)) else {
          throw Failure.invalidData("not an image")
        }
        version.record.contentType = type
        // A large one is written before `finish`, and a kill may come in between.
        if kind == .inArticle { version.record.expiresAt = .distantFuture }
        if needsRoom, try await usedBytes() + version.record.size > sizeLimit.bytes {
          throw Self.lackOfRoom
        }
      }
    }
    let failure = result.failure.map(source.scrubbed)
    try await finish(fetcher.session, of: fetch, after: failure)
    guard let failure else { return }
    // Unlike a pause, this may happen every time, and the user can do something about it.
    let wasPutOff = fetcher.session.wasPutOff && terms.trigger != .hand
    throw described(wasPutOff ? Failure(.refused, failure.description) : failure)
  }

  private func fetcher(for fetch: Fetch) async throws -> SourceFetcher {
    let bodyLimit = min(terms.limits.maxBody, Self.mostBytes)
    if kind == .inArticle {
      return try await terms.fetcher(forLink: fetch, of: source, bodyLimit: bodyLimit)
    }
    return try await SourceFetcher(
      source, trigger: terms.trigger, bodyLimit: bodyLimit, services: services)
  }

  private func finish(_ session: FetchSession, of fetch: Fetch, after failure: Failure?)
    async throws
  {
    let subject = Call(
      request: Request(url: fetch.url, timeout: .zero, bodyLimit: 0), fetch: fetch, session: session
    ).url
    let now = services.clock.now
    if let failure, failure.kind == .cancelled || failure.isPause {
      return try await session.flush()
    }
    try await session.commit { [url, source] tables in
      guard let failure else {
        try tables.articles.preserveIfPicture(url)
        return try tables.pauses.liftBackoff(on: subject)
      }
      let failures = try tables.pauses.failures(of: subject) + 1
      let pause = Pause(
        afterImage: failure, url: subject, failures: failures, every: source.schedule.every, at: now
      )
      try tables.pauses.save(pause, source: source.name, image: url, at: now)
    }
  }

  private func usedBytes() async throws -> Int {
    try await services.store.read { try $0.space.usedBytes() }
  }

  private func savedRecord() async throws -> ResponseRecord? {
    let now = services.clock.now
    return try await services.store.read { [url] in try $0.responses.image(at: url, at: now) }
  }

  private func described(_ failure: Failure) -> Failure {
    let shown = WebURL(url)?.redacted ?? url
    return source.scrubbed(failure.prefixed("image \(shown.shortened(to: 200))"))
  }
}
