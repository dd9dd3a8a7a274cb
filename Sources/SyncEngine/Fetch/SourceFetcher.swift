import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// What a source is given to fetch with, for one job. It has to be closed when the job ends.
@Loop final class SourceFetcher: Fetcher {
  /// How many of a long run of URLs are looked at to guess the number of their hosts.
  private static let hostSample = 1024

  nonisolated let connections: Int
  let session: FetchSession
  let bodies: BodyAccount
  /// The room for the bodies that are kept for the list's entries; nil if it has none such.
  private(set) var pinnedBytes: Int?
  /// What the source wants kept even if its load fails.
  private(set) var sourceState: String?
  private let revalidator: Revalidator
  private let naming: ResponseNaming
  private let resources: ResourceLoader
  private let source: ConfiguredSource
  private let plan: ListPlan?
  private let services: Services

  /// `start` spares it a read of its own. `receipt` is that of the stored list, for a refresh.
  init(
    _ source: ConfiguredSource, trigger: Job.Trigger, bodyLimit: Int, isForLinks: Bool = false,
    start: FetchSession.Start? = nil, plan: ListPlan? = nil, services: Services
  ) async throws {
    var start = start
    // A link gets none of the source's secrets, and so can do without them.
    if start == nil, !isForLinks {
      let now = services.clock.now
      start = try await services.store.read { try source.startFetching(in: $0, at: now) }
    }
    self.source = source
    self.plan = plan
    self.services = services
    connections = source.connections
    var policy = FetchPolicy(source, trigger: trigger, bodyLimit: bodyLimit)
    if isForLinks { policy = policy.forLinks }
    policy.spool = services.spool
    session = try await FetchSession(
      policy, store: services.store, clock: services.clock, start: start)
    bodies = BodyAccount(services.bodyBudget)
    session.bodies = bodies
    session.makeRoom = services.pruner.makeRoom
    revalidator = Revalidator(
      client: services.client, session: session, bodies: bodies, schedule: source.schedule)
    naming = ResponseNaming(source, session: session)
    resources = ResourceLoader(
      storedReceipt: plan?.receipt, naming: naming, revalidator: revalidator, session: session,
      bodies: bodies, services: services)
  }

  /// Until when the origin has declared all of this job's responses fresh.
  var freshUntil: Date? { revalidator.freshUntil }

  /// The responses of this job.
  var receipt: Receipt { resources.receipt }

  func close() {
    bodies.close()
  }

  @Loop func isUnchanged<Value>(_ resource: Resource<Value>) async throws -> Bool {
    try await resources.isUnchanged(resource)
  }

  @Loop func load<Value>(_ resource: Resource<Value>) async throws -> Value {
    try await resources.load(resource)
  }

  @Loop func remember(_ sourceState: String) {
    self.sourceState = sourceState
  }

  @Loop func storedEntries() async throws -> [String: Draft] {
    guard let key = plan?.state.key else { return [:] }
    let contents = try await services.store.read { [leastExpiry] in
      try $0.listings.contents(of: key, lastingBeyond: leastExpiry)
    }
    let drafts = contents.map { Draft($0.entry, fetchNumber: $0.fetchNumber) }
    return Dictionary(drafts.map { ($0.id, $0) }) { first, _ in first }
  }

  @Loop func storedIDs(among ids: [String]) async throws -> Set<String> {
    try await services.store.read { [source, leastExpiry] in
      Set(try $0.entries.ids(among: ids, of: source.name, lastingBeyond: leastExpiry))
    }
  }

  @Loop func threadOutlines() async throws -> [String: Int] {
    guard plan?.job.trigger != .hand else { return [:] }
    let leastLoadTime = services.clock.now - Draft.Thread.longestRest + source.schedule.slack
    return try await services.store.read { [source, leastExpiry] in
      try $0.threads.outlines(
        of: source.name, loadedAfter: leastLoadTime, lastingBeyond: leastExpiry)
    }
  }

  private var leastExpiry: Date { source.schedule.earliestReusableExpiry(at: services.clock.now) }

  @Loop func keepBodies(
    of pins: [Pin], describe: @escaping @Sendable (Pin, KeptBody) -> Batch.Item
  ) async throws -> [Result<Batch.Item?, any Error>] {
    let now = services.clock.now
    // There may be very many, and one query is much quicker than one for each.
    let records = try await session.read { [source] in
      try $0.responses.pinnedRecords(of: source.name, expecting: pins.count, at: now)
    }
    pinnedBytes = 0
    let hosts = Set(pins.prefix(Self.hostSample).map(\.url.origin)).count
    return try await each(pins, hosts: hosts) { @Loop [self] pin in
      let fetch = Fetch(pin.url, stopsWhenGone: true)
      let identity = naming.identify(fetch, role: .pinned, listedAs: pin.listedAs)
      do {
        let body = try await keepBody(of: fetch, as: identity, saved: records?[identity]) {
          try $0.checkIsNoLoginPage()
        }
        pinnedBytes? += Space.room(forBodyOf: body.size)
        return describe(pin, body)
      } catch let failure as Failure {
        throw failure.prefixed(pin.listedAs)
      }
    }
  }

  /// `check` may refuse a download, or correct its record.
  func keepImage(
    _ fetch: Fetch, listedAs url: String, check: (inout Revalidator.Version) async throws -> Void
  ) async throws {
    let identity = naming.identify(fetch, role: .image, listedAs: url)
    let saved = try await revalidator.savedRecord(identity)
    _ = try await keepBody(of: fetch, as: identity, saved: saved, check: check)
  }

  /// A saved body is never read.
  private func keepBody(
    of fetch: Fetch, as identity: ResponseIdentity, saved: ResponseRecord?,
    check: (inout Revalidator.Version) async throws -> Void
  ) async throws -> KeptBody {
    try await revalidator.countingFailure {
      var version = try await revalidator.latestVersion(of: fetch, saved: saved)
      defer { bodies.settle(version.charge) }
      if version.download != nil { try await check(&version) }
      try await revalidator.keep(version, as: identity)
      return KeptBody(size: version.record.size, checksum: version.record.checksum)
    }
  }
}

extension ConfiguredSource {
  /// Throws if the source must not be refreshed in this environment.
  func startFetching(in tables: Tables, at now: Date) throws -> FetchSession.Start {
    if let obstacle = try obstacle(in: tables) { throw obstacle }
    return try FetchSession.Start(in: tables, at: now)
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
