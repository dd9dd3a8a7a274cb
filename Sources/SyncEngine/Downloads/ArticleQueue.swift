import SyncCore
import SyncHTTP
import SyncStore

/// Gives the downloads of articles their turns, and sees to it that each page is tried once.
@Loop final class ArticleQueue {
  /// The most pages that are being fetched for lists at a time.
  private static let width = 32
  /// The most of one list's that wait for their hosts at a time.
  private static let widthOfList = 256

  private let sizeLimit: SizeLimit
  private let services: Services
  /// One download of a page at a time: whoever comes second finds the article there.
  private let pageTurns = KeyedSemaphore<String>()
  private let hostTurns = KeyedSemaphore<String>()
  private let turns = KeyedSemaphore<Bool>()
  /// By URL, when each attempt has ended. One serves all the lists that were refreshed together.
  private var attempts: [String: FetchNumber] = [:]
  /// By page, the URL under which it was last fetched.
  private var fetchedURLs: [String: String] = [:]
  private var dueURLs: Set<String> = []

  init(sizeLimit: SizeLimit, services: Services) {
    self.sizeLimit = sizeLimit
    self.services = services
  }

  /// For a person who is waiting. Nil while there is nothing to fetch.
  var progress: String? {
    guard !dueURLs.isEmpty else { return nil }
    let endedCount = dueURLs.count { attempts[$0] != nil }
    guard endedCount < dueURLs.count else { return "the articles' pictures" }
    return "\(endedCount) of \(dueURLs.count.counting("article"))"
  }

  /// For when no list is left that is fetching articles.
  func forgetAttempts() {
    attempts = [:]
    fetchedURLs = [:]
    dueURLs = []
    services.robots.forgetFailures()
  }

  /// Whether it has been tried since its job began, by that or by another.
  func wasTried(_ download: ArticleDownload) -> Bool {
    wasTried(download.url, since: download.terms.start)
  }

  /// Those that a list is to try now.
  func due(among downloads: [ArticleDownload]) async throws -> [ArticleDownload] {
    let (states, usedBytes) = try await services.store.read { tables in
      (try downloads.map { try $0.state(in: tables) }, try tables.space.usedBytes())
    }
    let hasRoom = sizeLimit.hasRoomToSpare(at: usedBytes)
    return zip(downloads, states).compactMap { download, state in
      // Where another source has just been refused a private address, this one may be allowed it.
      let isSettled = wasTried(download) && !state.lacksPermission
      return !isSettled && download.isDue(in: state, hasRoomToSpare: hasRoom) ? download : nil
    }
  }

  /// Each waits for its host first, so that a slow one takes no places from the others.
  func run(forList downloads: [ArticleDownload]) async throws {
    dueURLs.formUnion(downloads.map(\.url))
    _ = try await downloads.concurrentMap(width: Self.widthOfList) { @Loop [self] download in
      try await hostTurns.withTurn(download.host, limit: FetchPolicy.connectionsForLinks) {
        try await turns.withTurn(true, limit: Self.width) { try await runIfStillDue(download) }
      }
    }
  }

  /// It goes before those of the lists, and whatever has failed before. Throws the page's failure.
  func run(forReader download: ArticleDownload) async throws {
    try await pageTurns.withTurn(download.page, limit: 1) {
      guard try await download.state() != .saved else { return }
      if let failure = try await download.run() { throw failure }
    }
  }

  private func runIfStillDue(_ download: ArticleDownload) async throws {
    try await pageTurns.withTurn(download.page, limit: 1) {
      guard try await !due(among: [download]).isEmpty else { return }
      if download.madeFrom == nil, let twin = twin(of: download),
        try await download.copy(from: twin)
      {
        attempts[download.url] = .next()
        return
      }
      let failure = try await download.run()
      attempts[download.url] = .next()
      fetchedURLs[download.page] = download.url
      guard let failure else { return }
      services.log.debug("article \(WebURL(download.url)?.redacted ?? download.url): \(failure)")
    }
  }

  /// The entries of a changelog link to one page, each with a fragment of its own. Only a fetch that
  /// has just been made serves them all: an older one may lack what a new entry is about.
  private func twin(of download: ArticleDownload) -> String? {
    fetchedURLs[download.page].flatMap { wasTried($0, since: download.terms.start) ? $0 : nil }
  }

  private func wasTried(_ url: String, since start: FetchNumber) -> Bool {
    attempts[url].map { $0 > start } ?? false
  }
}
