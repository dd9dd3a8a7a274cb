import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSQLite
import SyncSources

/// The conditional requests of one job: it finds the saved response, asks the origin, has the body decoded, and only
/// then saves it. A 304 goes down the same path as a 200, with the saved body.
final class FetchSession: Sendable {
  let records: SessionRecords
  private let courier: Courier
  private let services: Services
  private let source: ConfiguredSource
  private let isManual: Bool
  private let account: String
  private let isSwitchingAccount: Bool
  private let earliestStaleness = Locked<Date?>(nil)

  /// A manual session asks the origin even for what it has declared fresh, and ignores our own backoff.
  init(_ source: ConfiguredSource, services: Services, isManual: Bool, bodyLimit: Int) throws {
    (self.source, self.services, self.isManual) = (source, services, isManual)
    records = SessionRecords(store: services.store, source: source)
    courier = try Courier(source, services: services, isManual: isManual, bodyLimit: bodyLimit)
    (account, isSwitchingAccount) = try services.store.read { db in
      if let obstacle = try db.obstacle(to: source) { throw obstacle }
      return (try db.digest(source.account), try db.isSwitchingAccount(source))
    }
  }

  var fetcher: Fetcher {
    Fetcher(connections: source.connections, earlier: earlier, exchange: exchange)
  }

  /// Until when the origin has declared all of this session's responses fresh.
  var freshUntil: Date? { earliestStaleness.current }

  private func earlier(_ ids: [String]) throws -> [String: Entry] {
    guard !isSwitchingAccount else { return [:] }
    let reusable = source.schedule.earliestReusableExpiry(at: services.clock.now)
    return try services.store.read { try $0.entries(ids, of: source.name, lastingBeyond: reusable) }
  }

  private func exchange(_ fetch: Fetch, decode: (inout Reply) throws -> Void) async throws {
    let now = services.clock.now
    let (identity, scope) = try identify(fetch)
    var saved = try fetch.role == nil ? nil : records.record(for: identity, at: now)
    // Some servers answer 304 for ever.
    if let old = saved?.downloadedAt, now >= old + source.schedule.maxAge {
      saved?.etag = nil
      saved?.finalURL = 0
    }
    if let saved, !isManual, saved.freshUntil > now + source.schedule.slack,
      saved.finalURL == Self.checksum(fetch.url),
      var reply = try reply(from: saved, to: fetch, at: fetch.url)
    {
      note(freshUntil: saved.freshUntil)
      try decode(&reply)
      // The origin's word on freshness confirms the entry, so its body must last as long.
      return try records.add(.renewal(key: saved.key ?? 0, at: now)) { _ in }
    }
    do {
      while true {
        let (response, url) = try await courier.send(fetch, scope: scope) { url in
          guard let saved, saved.finalURL == Self.checksum(url) else { return Headers() }
          return CachePolicy.conditions(
            etag: saved.distrustsETag ? nil : saved.etag, lastModified: saved.lastModified)
        }
        guard response.status == 304 else {
          return try download(response, from: url, fetch, identity, saved, decode)
        }
        guard let record = saved, record.finalURL == Self.checksum(url) else {
          throw Failure.invalidData("a 304 for a request that was not conditional")
        }
        if try confirm(record, by: response, from: url, fetch, decode) { return }
        saved = nil
      }
    } catch let failure as Failure where failure.kind != .cache {
      if !failure.isPause { try records.add(nil) { $0.failed += 1 } }
      throw failure
    }
  }

  private func download(
    _ response: Response, from url: WebURL, _ fetch: Fetch, _ identity: ResponseIdentity,
    _ saved: ResponseRecord?,
    _ decode: (inout Reply) throws -> Void
  ) throws {
    var record = ResponseRecord(at: services.clock.now, maxAge: source.schedule.maxAge)
    (record.status, record.size, record.checksum) = (
      response.status, response.body.count, Checksum(response.body).value
    )
    var reply = Reply(
      url: url, status: record.status, body: response.body, size: record.size,
      checksum: record.checksum,
      contentType: response.headers["Content-Type"], etag: response.headers["ETag"])
    // A body of any kind is welcome here, so only a change of kind gives a login page away.
    if fetch.role == .pinned, let saved, Self.isWebPage(reply.contentType),
      !Self.isWebPage(saved.contentType)
    {
      throw Failure.invalidData(
        "expected \(saved.contentType ?? "data"), but got a web page (a login page?)")
    }
    try decode(&reply)
    (record.contentType, record.etag, record.lastModified) = (
      reply.contentType, reply.etag, response.headers["Last-Modified"]
    )
    record.finalURL = Self.checksum(url)
    // Apache adds -gzip to a tag and then fails to match it. If a 200 repeats the tag and the body, the date must do.
    record.distrustsETag =
      record.etag != nil && record.lastModified != nil && record.etag == saved?.etag
      && record.checksum == saved?.checksum && record.lastModified == saved?.lastModified
    takeFreshness(from: response, into: &record)
    let isSaved =
      fetch.role == .ordinary ? !courier.echoesSecrets(in: response, to: fetch) : fetch.role != nil
    try records.add(isSaved ? .download(record, body: response.body, identity) : nil) {
      $0.downloaded += 1
    }
  }

  /// Returns false if the saved body has been pruned in the meantime.
  private func confirm(
    _ saved: ResponseRecord, by response: Response, from url: WebURL, _ fetch: Fetch,
    _ decode: (inout Reply) throws -> Void
  ) throws -> Bool {
    guard var reply = try reply(from: saved, to: fetch, at: url) else { return false }
    try decode(&reply)
    var record = saved
    record.validatedAt = services.clock.now
    record.expiresAt = record.validatedAt + source.schedule.maxAge
    record.etag = response.headers["ETag"] ?? record.etag
    record.lastModified = response.headers["Last-Modified"] ?? record.lastModified
    takeFreshness(from: response, into: &record)
    let isPlain =
      (record.etag, record.lastModified, record.lifetime) == (saved.etag, saved.lastModified, 0)
      && saved.lifetime == 0
    try records.add(
      isPlain ? .renewal(key: saved.key ?? 0, at: record.validatedAt) : .confirmation(record)
    ) {
      $0.notModified += 1
    }
    return true
  }

  private func reply(from saved: ResponseRecord, to fetch: Fetch, at url: WebURL) throws -> Reply? {
    guard
      let body = fetch.role == .ordinary ? try services.store.read({ try $0.body(of: saved) }) : []
    else {
      return nil
    }
    return Reply(
      url: url, status: saved.status, body: body, size: saved.size, checksum: saved.checksum,
      contentType: saved.contentType, etag: saved.etag)
  }

  private func takeFreshness(from response: Response, into record: inout ResponseRecord) {
    let now = record.validatedAt
    let policy = CachePolicy(
      status: record.status, headers: response.headers, requestedAt: now, receivedAt: now)
    record.lifetime = policy.explicitLifetime ?? record.lifetime
    let left = record.lifetime == 0 ? 0 : record.lifetime - policy.age(at: now)
    record.freshUntil = left > 0 ? now + source.schedule.trusted(freshness: .seconds(left)) : now
    note(freshUntil: record.freshUntil)
  }

  private func note(freshUntil: Date) {
    earliestStaleness.withLock { $0 = min($0 ?? freshUntil, freshUntil) }
  }

  /// Images are shared between sources, unless they were fetched with a source's headers.
  func identify(_ fetch: Fetch) throws -> (identity: ResponseIdentity, pauseScope: Pause.URLScope) {
    let (key, secrets, isImage) = (fetch.url.cacheKey, fetch.url.secrets, fetch.role == .image)
    let variant =
      try secrets.isEmpty
      ? "" : services.store.read { try $0.digest(secrets.joined(separator: "\n")) }
    let usesAccount = fetch.foundAt.map { $0.origin == fetch.url.origin } ?? true
    // Two entries may spell one URL differently, and each must find its body.
    let spelling = fetch.listedAs.flatMap { $0 == key ? nil : Checksum($0).hex } ?? ""
    var identity = ResponseIdentity(
      owner: isImage ? "*" : source.name, cacheKey: key,
      variant: variant + spelling + (usesAccount ? account : ""),
      url: fetch.listedAs ?? fetch.url.redacted)
    (identity.source, identity.account, identity.role) = (
      source.name, account, fetch.role ?? .ordinary
    )
    return (identity, Pause.URLScope(cacheKey: key, variant: variant))
  }

  private static func isWebPage(_ contentType: String?) -> Bool {
    contentType?.utf8.starts(with: "text/html".utf8) { $0.lowercased == $1 } == true
  }

  private static func checksum(_ url: WebURL) -> Int { Checksum(url.cacheKey).value }
}
