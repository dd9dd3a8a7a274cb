import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSQLite
import SyncSources

/// Fetches the images of entries. A failed image never fails its list.
struct ImageLoader: Sendable {
  static let sizeLimit = 10_000_000

  let services: Services
  let limits: Limits
  let jobs: JobQueue

  /// Fetches a list's images in the background, top entries first, and drops the downloads that no list needs any more.
  func prefetch(_ list: ConfiguredList, of source: ConfiguredSource, isManual: Bool) {
    jobs.cancel { job in
      guard case .image(let url, isAsked: false) = job else { return false }
      return (try? services.store.read { try $0.isListed(image: url) }) == false
    }
    jobs.spawn {
      let urls = try services.store.read { try $0.imageURLs(onList: list.name) }
      // Half of the connections stay free, so that slow images cannot hold up the source's lists.
      let lane = "images of " + source.name
      _ = try await urls.concurrentMap(width: source.connections) { url in
        try await services.imageTurns.enter(lane, limit: max(1, source.connections / 2))
        defer { services.imageTurns.leave(lane) }
        guard try services.store.read({ try isWanted(url, of: source, isManual: isManual, in: $0) })
        else { return }
        _ = await jobs.submit(.image(url: url, isAsked: false)) {
          // Another list may have brought the image while this job waited.
          guard
            try services.store.read({ try isWanted(url, of: source, isManual: isManual, in: $0) })
          else {
            return Outcome(subject: url)
          }
          return await load(url, of: source, home: list.plan.home, isManual: isManual)
        }.value
      }
      try services.store.prune()
    }
  }

  /// Fetches one image for a reader, unless it is there by the time that its turn comes.
  func fetch(_ url: String, of source: ConfiguredSource, home: WebURL?) -> Task<Outcome, Never> {
    jobs.submit(.image(url: url, isAsked: true)) {
      guard try services.store.read({ try $0.image(url, at: services.clock.now) }) == nil else {
        return Outcome(subject: url)
      }
      return await load(url, of: source, home: home, isManual: true)
    }
  }

  private func isWanted(
    _ url: String, of source: ConfiguredSource, isManual: Bool, in db: Connection
  ) throws -> Bool {
    guard try db.isListed(image: url) else { return false }
    let now = services.clock.now
    // Images are the first to be evicted, so near the limit a new one would only push out another.
    guard let saved = try db.image(url, at: now) else {
      return try db.usedBytes() < limits.maxSize / 10 * 9
    }
    let age = now.since(saved.validatedAt)
    let hasValidators = saved.etag != nil || saved.lastModified != nil
    guard hasValidators else { return age >= source.schedule.maxAge / 2 }
    return now >= saved.freshUntil
      && age >= (isManual ? .seconds(2) : source.schedule.trusted(freshness: .days(1)))
  }

  private func load(_ url: String, of source: ConfiguredSource, home: WebURL?, isManual: Bool) async
    -> Outcome
  {
    var outcome = Outcome(subject: "image \(url.shortened(to: 200))")
    guard let target = WebURL(url), let home else { return outcome }
    var fetch = Fetch(target.loggedIn(like: home))
    (fetch.role, fetch.foundAt, fetch.listedAs) = (.image, home, url)
    do {
      let session = try FetchSession(
        source, services: services, isManual: isManual,
        bodyLimit: min(limits.maxBody, Self.sizeLimit))
      let scope = try session.identify(fetch).pauseScope.text
      let result = await Result {
        try await session.fetcher.get(fetch) { reply in
          // After a 304 the body is not loaded.
          guard reply.body.count == reply.size else { return }
          reply.contentType = ImageFormat.contentType(of: reply.body)
          if reply.contentType == nil { throw Failure.invalidData("not an image") }
        }
      }
      outcome.failure = result.failure.map(source.scrubbed)
      outcome.activity = session.records.activity
      try session.records.commit {
        try backOff(after: outcome.failure, scope: scope, source: source, in: $0)
      }
    } catch {
      outcome.failure = source.scrubbed(Failure(error))
    }
    return outcome
  }

  private func backOff(
    after failure: Failure?, scope: String, source: ConfiguredSource, in db: Connection
  ) throws {
    guard let failure else {
      try db.run("DELETE FROM pause WHERE scope = ? AND kind = 'backoff'", scope)
      return
    }
    guard failure.kind != .cancelled, !failure.isPause else { return }
    let now = services.clock.now
    let delay = min(
      min(source.schedule.every, .minutes(5)) * (2 << min(try db.failures(inScope: scope), 20)),
      .days(1))
    try db.save(
      Pause(scope, .backoff, until: now + delay, failure.description), source: source.name, at: now)
  }
}

extension Connection {
  fileprivate func imageURLs(onList name: String) throws -> [String] {
    let sql = """
      SELECT image_url FROM list JOIN listing ON listing.list = list.key JOIN entry ON entry.key = listing.entry
      WHERE name = ? AND image_url NOTNULL ORDER BY position < 0, position
      """
    return try rows(sql, name) { $0.text(0) ?? "" }.unique()
  }

  fileprivate func isListed(image url: String) throws -> Bool {
    try int(
      "SELECT EXISTS (SELECT 1 FROM entry JOIN listing ON listing.entry = entry.key WHERE image_url = ?)",
      url)
      == 1
  }

  fileprivate func image(_ url: String, at now: Date) throws -> ResponseRecord? {
    let sql =
      "SELECT \(Self.responseColumns) FROM response WHERE url = ? AND role = 'image' AND expires_at > ? ORDER BY validated_at DESC"
    return try first(sql, url, now, read: ResponseRecord.init)
  }
}
