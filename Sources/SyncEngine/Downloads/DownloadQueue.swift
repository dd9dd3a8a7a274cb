import SyncCore
import SyncHTTP
import SyncStore

/// Gives downloads their turns, and sees to it that each is tried once.
@Loop final class DownloadQueue {
  /// Why some downloads are made.
  struct Occasion: Sendable {
    let trigger: Job.Trigger
    /// Comes before the number of whatever was tried for it, or beside it.
    let start = FetchNumber.next()
  }

  /// One source may be allowed a private address where another has just been refused it.
  private struct Attempt: Hashable {
    let kind: Download.Kind
    let url: String
    let reach: FailedDownload.Reach
    let madeFrom: Int?

    init(_ download: Download, of url: String? = nil) {
      self.url = url ?? download.url
      kind = download.kind
      madeFrom = download.madeFrom
      reach = download.reach
    }
  }

  private enum Lane: Hashable {
    case images(ofSource: String)
    case links(host: String)
    case allLinks
  }

  /// The most articles and pictures that are being fetched for lists at a time.
  private static let widthForLinks = 32
  /// The most of one list's that wait for their turns at a time.
  private static let widthOfList = 256

  let limits: Limits
  let services: Services
  private let lanes = KeyedSemaphore<Lane>()
  /// One download of a target at a time: whoever comes second finds it there.
  private let targets = KeyedSemaphore<String>()
  /// When each has ended. One serves all the lists that were refreshed together.
  private var attempts: [Attempt: FetchNumber] = [:]
  /// By the attempt on their target, those of all lists that are due and have not been tried.
  private var untried: [Attempt: [Download]] = [:]
  /// By target, those that are under way for lists.
  private var running: [String: (download: Download, task: Task<Failure?, Never>)] = [:]

  init(limits: Limits, services: Services) {
    self.limits = limits
    self.services = services
  }

  /// Whether it has been tried since the occasion began, for that or for another.
  func wasTried(_ download: Download, on occasion: Occasion) -> Bool {
    attempts[Attempt(download)].map { $0 > occasion.start } ?? false
  }

  /// For when no list is left that is downloading.
  func forgetAttempts() {
    attempts = [:]
    untried = [:]
    services.robots.forgetFailures()
  }

  /// Those that a list is to try now.
  func due(among downloads: [Download], on occasion: Occasion) async throws -> [Download] {
    let candidates = downloads.unique { Attempt($0) }.filter { !wasTried($0, on: occasion) }
    return try await services.store.read { [limits, now = services.clock.now] tables in
      let hasRoom = SizeLimit(limits.maxSize).hasRoomToSpare(at: try tables.space.usedBytes())
      return try candidates.filter {
        try $0.isDue(in: tables, trigger: occasion.trigger, hasRoomToSpare: hasRoom, at: now)
      }
    }
  }

  /// Makes a list's downloads, the first ones first. Returns their failures.
  func run(_ downloads: [Download], on occasion: Occasion) async throws -> [Failure] {
    for download in downloads {
      untried[Attempt(download, of: download.target), default: []].append(download)
    }
    let failures = try await downloads.concurrentMap(width: Self.widthOfList) {
      @Loop [self] download in
      try await inTurn(download) { try await runIfStillDue(download, on: occasion) }
    }
    return failures.compactMap { $0 }
  }

  /// Notes that it has been tried, and returns it with all others that its request has served. The
  /// entries of a changelog link to one page, each with a fragment of its own.
  func endAttempt(at download: Download) -> [Download] {
    let twins = untried.removeValue(forKey: Attempt(download, of: download.target)) ?? []
    let served = ([download] + twins).unique(by: \.url)
    for download in served { attempts[Attempt(download)] = .next() }
    return served
  }

  /// It goes before those of the lists, and whatever has failed before.
  func run(forReader download: Download) async throws {
    try await targets.withTurn(download.target, limit: 1) {
      let now = services.clock.now
      guard try await !services.store.read({ try download.isSaved(in: $0, at: now) }) else {
        return
      }
      try await fetch(download, on: Occasion(trigger: .hand), needsRoomToSpare: false)
    }
  }

  func cancelThoseThatNothingShows() async throws {
    let all = Array(running.values)
    guard !all.isEmpty else { return }
    let unwanted = try await services.store.read { tables in
      try all.filter { try !$0.download.isWanted(in: tables) }
    }
    for (_, task) in unwanted { task.cancel() }
  }

  /// Half of a source's connections stay free, so that slow images cannot hold up its lists. A link
  /// waits for its host first, so that a slow one takes no places from the others.
  private func inTurn<Value>(_ download: Download, _ body: () async throws -> Value) async throws
    -> Value
  {
    func forTarget() async throws -> Value {
      try await targets.withTurn(download.target, limit: 1, body)
    }
    guard download.kind != .image else {
      let source = download.source
      return try await lanes.withTurn(
        .images(ofSource: source.name), limit: max(1, source.connections / 2), forTarget)
    }
    let host = WebURL(download.url)?.hostName ?? ""
    return try await lanes.withTurn(.links(host: host), limit: FetchPolicy.connectionsForLinks) {
      try await lanes.withTurn(.allLinks, limit: Self.widthForLinks, forTarget)
    }
  }

  /// Throws only for the cache's failure, and if it is cancelled.
  private func runIfStillDue(_ download: Download, on occasion: Occasion) async throws -> Failure? {
    guard try await !due(among: [download], on: occasion).isEmpty,
      try await services.store.read(download.isWanted)
    else { return nil }
    let task = Loop.start { [self] in
      await Result { try await fetch(download, on: occasion) }.failure
    }
    running[download.target] = (download, task)
    let failure = await withTaskCancellationHandler {
      await task.value
    } onCancel: {
      task.cancel()
    }
    running[download.target] = nil
    try Task.checkCancellation()
    guard let failure, failure.kind != .cancelled else { return nil }
    if failure.kind == .cache { throw failure }
    let described = download.source.scrubbed(failure.prefixed(download.subject))
    services.log.debug("\(download.source.name): \(described)")
    return described
  }
}
