import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// What a source is given to fetch with, for one job. It has to be closed when the job ends.
///
/// It finds a request's saved response, asks the origin, has the body decoded, and only then saves
/// it. A 304 goes the same way, with the saved body.
@Loop final class SourceFetcher: Fetcher {
  /// What the origin has said when the source only asked whether something has changed.
  private enum Answer {
    /// It has been counted and saved.
    case unchanged(Version)
    case changed(Version)
    case failed(Failure)
  }

  /// Beyond this, a body that has come again is not held, but read from the store if it is needed.
  private static let mostAnsweredBytes = 16_000_000

  nonisolated let connections: Int
  let source: ConfiguredSource
  /// Nil unless the job is on a list.
  let plan: ListPlan?
  let services: Services
  let session: FetchSession
  let bodies: BodyAccount
  let rules: SourceCacheRules
  /// A digest of the source's headers.
  let account: String
  /// Nil unless the job is on a list.
  let sharedReplies: Memo<Version>?
  var yield: Yield
  /// The URLs for which it has been handed another job's failure.
  var sharedFailures: Set<String> = []
  /// By the names of the responses.
  private var answers: [String: Answer] = [:]
  /// The size of the bodies that have come again unchanged.
  private var answeredBytes = 0

  /// What a job has found out, beside the entries.
  struct Yield: Sendable {
    /// Comes before the number of each of its fetches.
    var firstFetch: FetchNumber
    /// By name, those of the responses that it has decoded or has found unchanged.
    var checksums: [String: Int] = [:]
    /// Until when the origin has declared all of its responses fresh.
    var freshUntil: Date?
    /// The most that a reply can be old which was not asked for, by its `Fetch.lifetime`.
    var ageOfReusedReplies = Duration.zero
    /// The room for the bodies that are kept for the list's entries; nil if it has none such.
    var pinnedBytes: Int?
    /// What the source wants kept even if its load fails.
    var sourceState: String?
  }

  /// `start` spares it a read of its own.
  init(
    _ source: ConfiguredSource, trigger: Job.Trigger, bodyLimit: Int, isForLinks: Bool = false,
    start: FetchSession.Start? = nil, plan: ListPlan? = nil, sharedReplies: Memo<Version>? = nil,
    services: Services
  ) async throws {
    var start = start
    // A link gets none of the source's secrets, and so can do without them.
    if start == nil, !isForLinks {
      let now = services.clock.now
      start = try await services.store.read { try source.startFetching(in: $0, at: now) }
    }
    self.source = source
    self.plan = plan
    self.sharedReplies = sharedReplies
    self.services = services
    connections = source.connections
    rules = SourceCacheRules(schedule: source.schedule)
    var policy = FetchPolicy(source, trigger: trigger, bodyLimit: bodyLimit)
    if isForLinks { policy = policy.forLinks }
    policy.spool = services.spool
    session = try await FetchSession(
      policy, store: services.store, clock: services.clock, start: start)
    yield = Yield(firstFetch: session.firstFetch)
    account = session.digester.digest(source.account)
    bodies = BodyAccount(services.bodyBudget)
    session.bodies = bodies
  }

  func close() {
    bodies.close()
  }

  @Loop func remember(_ state: String) {
    yield.sourceState = state
  }

  @Loop func isUnchanged<Value>(_ resource: Resource<Value>) async throws -> Bool {
    guard let current = plan?.currentResponses, !current.isEmpty else { return false }
    let identity = identify(resource.fetch, role: .ordinary)
    guard let saved = current[identity.name] else { return false }
    if answers[identity.name] == nil {
      do {
        answers[identity.name] = try await compare(resource, with: saved, as: identity)
      } catch let failure as Failure where failure.kind != .cache {
        answers[identity.name] = .failed(failure)
      }
    }
    if case .unchanged = answers[identity.name] { return true }
    return false
  }

  @Loop func load<Value>(_ resource: Resource<Value>) async throws -> Value {
    let fetch = resource.fetch
    let identity = resource.isSaved ? identify(fetch, role: .ordinary) : nil
    let mask = mask(for: fetch)
    return try await countingFailure(of: fetch) {
      var (version, isKept) = try await takeAnswer(to: fetch, savedAs: identity, mask: mask)
      defer { bodies.settle(version.charge) }
      var body = try await body(of: &version, mask: mask)
      if body == nil {
        // A 304 for a body that is no longer saved.
        if !isKept, version.wasAsked { session.count(\.notModified) }
        bodies.settle(version.charge.take())
        version = try await latestVersion(of: fetch, saved: nil, isRepeat: true)
        body = version.download
        isKept = false
      }
      let value = try await decode(body ?? [], of: version, as: resource)
      if isKept { return value }
      if version.download != nil { version.record.hasBody = resource.savesBody }
      if version.record.etag == nil { version.record.etag = resource.tag?(value) }
      try await keep(version, hiding: mask, as: identity)
      return value
    }
  }

  private func compare<Value>(
    _ resource: Resource<Value>, with saved: ResponseRecord, as identity: ResponseIdentity
  ) async throws -> Answer {
    let mask = mask(for: resource.fetch)
    var version = try await latestVersion(
      of: resource.fetch, saved: saved.revealingSecrets(with: mask))
    bodies.settle(version.charge.take())
    guard var hidden = version.hidingSecrets(with: mask), hidden.record.hasSameContent(as: saved)
    else { return .changed(version) }
    // The same body has the same tag in it.
    if resource.tag != nil, hidden.record.etag == nil { hidden.record.etag = saved.etag }
    // One that has been evicted stays so.
    hidden.record.hasBody = saved.hasBody
    try await keep(hidden, as: identity)
    answeredBytes += version.download?.count ?? 0
    if answeredBytes > Self.mostAnsweredBytes {
      version.evidence = .notModified
      version.record = saved.revealingSecrets(with: mask)
      version.record.fetchNumber = hidden.record.fetchNumber
    }
    return .unchanged(version)
  }

  /// Asks the origin, unless it has been asked already.
  private func takeAnswer(
    to fetch: Fetch, savedAs identity: ResponseIdentity?, mask: SecretMask
  ) async throws -> (version: Version, isKept: Bool) {
    guard let identity else { return (try await latestVersion(of: fetch, saved: nil), false) }
    switch answers.removeValue(forKey: identity.name) {
    case .unchanged(let version): return (version, true)
    case .changed(let version): return (version, false)
    case .failed(let failure): throw failure
    case nil:
      let saved = try await savedResponse(identity)?.revealingSecrets(with: mask)
      return (try await latestVersion(of: fetch, saved: saved), false)
    }
  }

  /// Nil if it is neither downloaded nor saved.
  private func body(of version: inout Version, mask: SecretMask) async throws -> [UInt8]? {
    if let body = version.download { return body }
    let record = version.record
    guard record.hasBody else { return nil }
    version.charge = try await bodies.admit(bodyOf: record.size)
    return try await session.read { try $0.responses.body(of: record) }.map(mask.revealing)
  }

  private func decode<Value>(
    _ body: [UInt8], of version: Version, as resource: Resource<Value>
  ) async throws -> Value {
    var reply = Reply(
      url: version.url, contentType: version.record.contentType, body: body,
      fetchNumber: version.record.fetchNumber)
    reply.status = version.record.status
    reply.nextPage = version.record.nextPage?.nonEmpty
    return try await services.decoders.run { [reply] in try resource.decode(reply) }
  }

  private func keep(_ version: Version, hiding mask: SecretMask, as identity: ResponseIdentity?)
    async throws
  {
    guard let identity else { return try await keep(version, as: nil) }
    if let hidden = version.hidingSecrets(with: mask) {
      return try await keep(hidden, as: identity)
    }
    services.log.notice(session.policy.logLine("a reply is not saved, since it repeats a secret"))
    try await keep(version, as: nil)
  }
}

extension ConfiguredSource {
  /// Throws if the source must not be refreshed in this environment.
  func startFetching(in tables: Tables, at now: Date) throws -> FetchSession.Start {
    if let obstacle = try obstacle(in: tables) { throw obstacle }
    return try FetchSession.Start(in: tables, at: now)
  }
}
