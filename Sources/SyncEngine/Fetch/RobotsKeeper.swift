import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// Holds requests to their origins' robots.txt, each of which it fetches at most once a day.
@Loop final class RobotsKeeper {
  private nonisolated static let product = "syncworker"
  /// More than `RobotRules` reads.
  private static let bodyLimit = 1_000_000

  private let store: Store
  private let client: HTTPClient
  private let decoders: DecoderPool
  private let clock: WallClock
  private let turns = KeyedSemaphore<String>()
  /// By origin. One failure serves all who were waiting for the file.
  private var failures: [String: (failure: Failure, number: FetchNumber)] = [:]

  init(store: Store, client: HTTPClient, decoders: DecoderPool, clock: WallClock) {
    self.store = store
    self.client = client
    self.decoders = decoders
    self.clock = clock
  }

  /// Throws unless the URL may be asked. The file is fetched on the terms of `fetch` and `policy`,
  /// unless that has failed after `start`.
  func check(_ url: WebURL, for fetch: Fetch, policy: FetchPolicy, since start: FetchNumber)
    async throws
  {
    let rules = try await turns.withTurn(url.origin, limit: 1) {
      let now = clock.now
      let stored = try await store.read { try $0.robots.rules(of: url.origin, at: now) }
      if let stored { return stored }
      if let last = failures[url.origin], last.number > start { throw last.failure }
      return try await load(for: url, like: fetch, policy: policy)
    }
    let isAllowed = try await decoders.run {
      RobotRules(text: rules).allows(url)
    }
    guard isAllowed else { throw Failure.forbiddenByRobots }
  }

  /// For when no job is left that began before them.
  func forgetFailures() {
    failures = [:]
  }

  private func load(for url: WebURL, like page: Fetch, policy: FetchPolicy) async throws -> String {
    var policy = policy
    policy.bodyLimit = Self.bodyLimit
    policy.takesStartOfBody = true
    let session = try await FetchSession(policy, store: store, clock: clock)
    let file: [UInt8]
    do {
      file = try await download(for: url, like: page, in: session)
    } catch let failure as Failure where Self.isTheOrigins(failure, in: session) {
      // A file that cannot be read forbids everything for now.
      let failure = Failure(.unavailable, "the site's robots.txt cannot be read: \(failure)")
      failures[url.origin] = (failure, .next())
      session.count(\.failed)
      try await session.flush()
      throw failure
    }
    let rules = try await decoders.run { RobotRules(file, product: Self.product).text }
    session.count(\.downloaded)
    try await session.commit { [now = clock.now] in
      try $0.robots.save(rules, of: url.origin, at: now)
    }
    return rules
  }

  /// Empty if the origin has none.
  private func download(for url: WebURL, like page: Fetch, in session: FetchSession) async throws
    -> [UInt8]
  {
    guard let address = WebURL(url.origin + "/robots.txt") else { return [] }
    var fetch = Fetch(address)
    fetch.foundAt = page.foundAt
    fetch.isDownload = true
    let exchange: HTTPClient.Exchange
    do {
      exchange = try await client.send(fetch, in: session)
    } catch let failure as Failure where failure == .tooManyRedirects {
      return []
    }
    if let failure = exchange.failure, failure.kind != .refused { throw failure }
    return exchange.response.isSuccess ? exchange.response.body : []
  }

  /// As opposed to what would have stopped the page's own request just as well.
  private static func isTheOrigins(_ failure: Failure, in session: FetchSession) -> Bool {
    if failure.isPause { return session.hasBegun }
    return failure != .privateAddress && failure.kind != .cache && failure.kind != .cancelled
  }
}
