import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// What a source is given to fetch with, for one job. It finds the saved response, asks the origin,
/// has the body decoded, and only then saves it. A 304 goes the same way, with the saved body.
@Loop final class SourceFetcher: Fetcher {
  /// How many of a long run of URLs are looked at to guess the number of their hosts.
  private static let hostSample = 1024

  nonisolated let connections: Int
  let session: FetchSession
  private let revalidator: Revalidator
  private let source: ConfiguredSource
  private let services: Services
  /// A digest of the source's headers.
  private let account: String

  init(
    _ source: ConfiguredSource, trigger: Job.Trigger, bodyLimit: Int, services: Services
  ) async throws {
    self.source = source
    self.services = services
    connections = source.connections
    session = try await FetchSession(
      FetchPolicy(source, trigger: trigger, bodyLimit: bodyLimit),
      store: services.store, clock: services.clock)
    revalidator = Revalidator(client: services.client, session: session, schedule: source.schedule)
    account = session.digester.digest(source.account)
    if let obstacle = try await session.read({ try source.obstacle(in: $0) }) { throw obstacle }
  }

  /// Until when the origin has declared all of this job's responses fresh.
  var freshUntil: Date? { revalidator.freshUntil }

  @Loop func load<Value>(_ resource: Resource<Value>) async throws -> Value {
    let fetch = resource.fetch
    let identity = resource.isSaved ? identify(fetch, role: .ordinary) : nil
    let mask = SecretMask(secrets(sentWith: fetch))
    return try await revalidator.countingFailure {
      var (version, body) = try await versionWithBody(of: fetch, savedAs: identity, mask: mask)
      let reply = Reply(
        url: version.url, contentType: version.record.contentType, body: body,
        fetchNumber: version.record.fetchNumber)
      let value = try await services.decoders.run { try resource.decode(reply) }
      if version.record.etag == nil { version.record.etag = resource.tag(value) }
      let isSafeToSave = identity != nil && version.hideSecrets(with: mask)
      if identity != nil, !isSafeToSave {
        services.log.notice("\(source.name): a reply is not saved, since it repeats a secret")
      }
      try await revalidator.keep(version, as: isSafeToSave ? identity : nil)
      return value
    }
  }

  @Loop func keepBodies(
    of pins: [Pin], describe: @escaping @Sendable (Pin, KeptBody) -> Batch.Item
  ) async throws -> [Result<Batch.Item?, any Error>] {
    let now = services.clock.now
    // There may be very many, and one query is much quicker than one for each.
    let records = try await session.read { [source] in
      try $0.responses.pinnedRecords(of: source.name, expecting: pins.count, at: now)
    }
    let hosts = Set(pins.prefix(Self.hostSample).map(\.url.origin)).count
    return try await each(pins, hosts: hosts) { @Loop [self] pin in
      let fetch = Fetch(pin.url, stopsWhenGone: true)
      let identity = identify(fetch, role: .pinned, listedAs: pin.listedAs)
      do {
        let body = try await keepBody(of: fetch, as: identity, saved: records?[identity]) {
          try $0.checkIsNoLoginPage()
        }
        return describe(pin, body)
      } catch let failure as Failure {
        throw failure.prefixed(pin.listedAs)
      }
    }
  }

  /// `check` may refuse a download, or correct its record.
  func keepImage(
    _ fetch: Fetch, listedAs url: String, check: (inout Revalidator.Version) throws -> Void
  ) async throws {
    let identity = identify(fetch, role: .image, listedAs: url)
    let saved = try await revalidator.savedRecord(identity)
    _ = try await keepBody(of: fetch, as: identity, saved: saved, check: check)
  }

  /// A saved body is never read.
  private func keepBody(
    of fetch: Fetch, as identity: ResponseIdentity, saved: ResponseRecord?,
    check: (inout Revalidator.Version) throws -> Void
  ) async throws -> KeptBody {
    try await revalidator.countingFailure {
      var version = try await revalidator.latestVersion(of: fetch, saved: saved)
      if version.download != nil { try check(&version) }
      try await revalidator.keep(version, as: identity)
      return KeptBody(size: version.record.size, checksum: version.record.checksum)
    }
  }

  private func versionWithBody(
    of fetch: Fetch, savedAs identity: ResponseIdentity?, mask: SecretMask
  ) async throws -> (version: Revalidator.Version, body: [UInt8]) {
    var saved: ResponseRecord?
    if let identity { saved = try await revalidator.savedRecord(identity) }
    saved?.revealSecrets(with: mask)
    while true {
      let version = try await revalidator.latestVersion(of: fetch, saved: saved)
      if let body = version.download { return (version, body) }
      if let body = try await session.read({ try $0.responses.body(of: version.record) }) {
        return (version, mask.revealing(body))
      }
      // The saved body has been pruned in the meantime.
      saved = nil
    }
  }

  /// `listedURL` is the URL exactly as an entry has it, for a body that readers look up.
  private func identify(
    _ fetch: Fetch, role: ResponseIdentity.Role, listedAs listedURL: String? = nil
  ) -> ResponseIdentity {
    let cacheKey = fetch.url.cacheKey
    var variant = session.variant(of: fetch.url)
    // Two entries may spell one URL differently, and each must find its body.
    if let listedURL, listedURL != cacheKey { variant += Checksum(listedURL).hex }
    let getsSourceHeaders = fetch.foundAt.map { $0.origin == fetch.url.origin } ?? true
    if getsSourceHeaders { variant += account }
    var identity = ResponseIdentity(
      role: role, source: source.name, cacheKey: cacheKey, variant: variant,
      url: listedURL ?? fetch.url.redacted)
    identity.account = account
    return identity
  }

  /// In an order that does not depend on how the config is written.
  private func secrets(sentWith fetch: Fetch) -> [String] {
    func secrets(in headers: Headers) -> [String] {
      headers.fields.filter { !Secrets.isHarmless(header: $0.name) }.map(\.value).sorted()
    }
    return fetch.url.credentials.sorted() + secrets(in: source.headers) + secrets(in: fetch.headers)
  }
}

extension Revalidator.Version {
  /// A body of any kind is welcome, so only a change of kind gives a login page away.
  fileprivate func checkIsNoLoginPage() throws {
    guard let earlier, record.isWebPage, !earlier.isWebPage else { return }
    let expected = earlier.contentType ?? "data"
    throw Failure.invalidData("expected \(expected), but got a web page (a login page?)")
  }
}

extension ResponseRecord {
  fileprivate var isWebPage: Bool { contentType?.lowercased().hasPrefix("text/html") == true }
}
