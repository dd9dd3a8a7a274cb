import SyncCore
import SyncSources
import SyncStore

// The bodies that readers want for themselves. A saved one is never read or decoded.
extension SourceFetcher {
  /// How many of a long run of URLs are looked at to guess the number of their hosts.
  private static let hostSample = 1024

  @Loop func keepBodies(of pins: [Pin]) async throws -> [Result<KeptBody, any Error>] {
    let now = services.clock.now
    // There may be very many, and one query is much quicker than one for each.
    let records = try await session.read { [source] in
      try $0.responses.pinnedRecords(of: source.name, expecting: pins.count, at: now)
    }
    yield.pinnedBytes = 0
    let hosts = Set(pins.prefix(Self.hostSample).map(\.url.origin)).count
    return try await each(pins, hosts: hosts) { @Loop [self] pin in
      let fetch = Fetch(pin.url, pausesWhenGone: true)
      let identity = identify(fetch, role: .pinned, listedAs: pin.listedAs)
      do {
        let body = try await keepBody(of: fetch, as: identity, saved: records?[identity]) {
          try $0.checkIsNoLoginPage()
        }
        yield.pinnedBytes? += Space.room(forBodyOf: body.size)
        return body
      } catch let failure as Failure {
        throw failure.prefixed(pin.listedAs)
      }
    }
  }

  /// `check` may refuse a download, or correct its record.
  func keepImage(
    _ fetch: Fetch, listedAs url: String, check: (inout Version) async throws -> Void
  ) async throws {
    let identity = identify(fetch, role: .image, listedAs: url)
    _ = try await keepBody(of: fetch, as: identity, saved: savedResponse(identity), check: check)
  }

  private func keepBody(
    of fetch: Fetch, as identity: ResponseIdentity, saved: ResponseRecord?,
    check: (inout Version) async throws -> Void
  ) async throws -> KeptBody {
    try await countingFailure(of: fetch) {
      var version = try await latestVersion(of: fetch, saved: saved)
      defer { bodies.settle(version.charge) }
      if version.download != nil { try await check(&version) }
      try await keep(version, as: identity)
      return KeptBody(size: version.record.size, checksum: version.record.checksum)
    }
  }
}

extension Version {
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
