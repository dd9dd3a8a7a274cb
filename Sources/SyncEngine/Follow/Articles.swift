import SyncCore
import SyncHTTP
import SyncStore

/// Saves the pages that the first entries of some lists link to, and single ones for readers. Their
/// pictures come after them.
@Loop final class Articles: FollowUp {
  /// The most pages that are being fetched for lists at a time.
  private static let width = 32
  /// The most of one list's that wait for their hosts at a time.
  private static let widthOfList = 256

  private let config: Config
  private let services: Services
  private let queue: JobQueue
  private let images: Images
  /// One download of a URL at a time: whoever comes second finds the article there.
  private let urlTurns = KeyedSemaphore<String>()
  private let hostTurns = KeyedSemaphore<String>()
  private let turns = KeyedSemaphore<Bool>()
  /// By URL, the ends of the attempts since there was last no job. One attempt serves all the lists
  /// that were refreshed together.
  private var attempts: [String: FetchNumber] = [:]
  private var jobCount = 0
  private var dueURLs: Set<String> = []

  init(config: Config, services: Services, queue: JobQueue, images: Images) {
    self.config = config
    self.services = services
    self.queue = queue
    self.images = images
  }

  /// For a person who is waiting. Nil while none is being fetched.
  var progress: String? {
    guard !dueURLs.isEmpty else { return nil }
    return "\(dueURLs.count { attempts[$0] != nil }) of \(dueURLs.count.counting("article"))"
  }

  func follow(_ loads: [Load]) -> [StartedJob] {
    loads.compactMap { load in
      if let list = load.list { return follow(load, of: list) }
      guard case .entries(_, let ids, .hand) = load.started.job, let id = ids.first,
        config.wantsArticles(of: load.source)
      else { return nil }
      return follow(load, ofEntry: id)
    }
  }

  /// Fetches an entry's article for a reader, unless it is there by the time that its turn comes.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, wishes) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryAndWishes(id, of: source, under: config, at: now)
    }
    guard wishes.articleCount > 0 else {
      throw Failure(.refused, "this source fetches no articles; set \"articles\" for it")
    }
    let errand = Errand(trigger: .hand, limits: config.limits, services: services)
    guard let download = ArticleDownload(of: entry, under: config, on: errand) else {
      throw Failure(.missing, "the entry \(id.quoted) links to no page")
    }
    try await urlTurns.withTurn(download.url, limit: 1) {
      let state = try await download.state()
      if state != .saved, let failure = try await download.run(after: state) { throw failure }
    }
    if wishes.wantsImages { _ = try await images.fetchPictures(in: [download], on: errand) }
  }

  /// The entry is what was asked for, so an article that cannot be had is no failure.
  private func follow(_ load: Load, ofEntry id: String) -> StartedJob {
    let job = Job.article(source: load.source.name, entryID: id)
    return queue.add(job) { [self] in
      if await load.started.outcome.failure == nil {
        let failure = await Result { try await fetch(ofEntry: id, of: load.source) }.failure
        if let failure { services.log.debug("\(job.subject): \(failure)") }
      }
      return Outcome(subject: job.subject)
    }
  }

  private func follow(_ load: Load, of list: ConfiguredList) -> StartedJob? {
    guard list.source.wishes.articleCount > 0 else { return nil }
    let errand = Errand(trigger: load.prefetchTrigger, limits: config.limits, services: services)
    let job = Job.articles(list: list.name, errand.trigger)
    jobCount += 1
    return queue.add(job) { [self] in
      let hasEntries = await load.started.outcome.entryCount != nil
      let result = await Result {
        hasEntries ? try await prefetch(list, as: job, on: errand) : Outcome(subject: job.subject)
      }
      jobCount -= 1
      if jobCount == 0 { try await tidyUp() }
      return try result.get()
    }
  }

  /// Pruning looks at the whole cache, so only the last of many lists sets it off.
  private func tidyUp() async throws {
    let hasFetched = !attempts.isEmpty
    attempts = [:]
    dueURLs = []
    services.robots.forgetFailures()
    if hasFetched { try await services.pruner.prune() }
  }

  private func prefetch(_ list: ConfiguredList, as job: Job, on errand: Errand) async throws
    -> Outcome
  {
    let wishes = list.source.wishes
    let entries = try await services.store.read {
      try $0.listings.links(on: list.name, limit: wishes.articleCount)
    }
    let downloads = entries.compactMap { ArticleDownload(of: $0, under: config, on: errand) }
    let due = try await due(among: downloads, on: errand)
    dueURLs.formUnion(due.map(\.url))
    _ = try await due.concurrentMap(width: Self.widthOfList) { @Loop [self] in
      try await prefetch($0, on: errand)
    }
    var outcome = Outcome(subject: job.subject)
    outcome.articles = try await tally(downloads, on: errand)
    if outcome.articles.hasNew, let summary = outcome.articles.summary {
      services.log.info("\(list.name): \(summary)")
    }
    let illustrated = downloads.filter {
      wishes.wantsImages || $0.referrer.source.wishes.wantsImages
    }
    outcome.failure = try await images.fetchPictures(in: illustrated, on: errand)
    return outcome
  }

  /// It waits for its host first, so that a slow one takes no places from the others.
  private func prefetch(_ download: ArticleDownload, on errand: Errand) async throws {
    let host = WebURL(download.url)?.hostName ?? ""
    try await hostTurns.withTurn(host, limit: FetchPolicy.connectionsForLinks) {
      try await turns.withTurn(true, limit: Self.width) {
        try await urlTurns.withTurn(download.url, limit: 1) {
          try await runIfStillDue(download, on: errand)
        }
      }
    }
  }

  private func runIfStillDue(_ download: ArticleDownload, on errand: Errand) async throws {
    let (states, hasRoom) = try await states(of: [download])
    guard let state = states.first, isDue(download, in: state, hasRoom: hasRoom, on: errand) else {
      return
    }
    let failure = try await download.run(after: state)
    attempts[download.url] = .next()
    guard let failure else { return }
    services.log.debug("article \(WebURL(download.url)?.redacted ?? download.url): \(failure)")
  }

  private func due(among downloads: [ArticleDownload], on errand: Errand) async throws
    -> [ArticleDownload]
  {
    let (states, hasRoom) = try await states(of: downloads)
    return zip(downloads, states).filter { isDue($0, in: $1, hasRoom: hasRoom, on: errand) }.map(
      \.0)
  }

  /// Where another source was refused a private address, this one may be allowed it.
  private func isDue(
    _ download: ArticleDownload, in state: ArticleTable.State, hasRoom: Bool, on errand: Errand
  ) -> Bool {
    guard download.isDue(in: state, hasRoomToSpare: hasRoom) else { return false }
    if case .missing(let missing) = state, case .permission = missing.remedy { return true }
    return !wasTried(download, on: errand)
  }

  private func wasTried(_ download: ArticleDownload, on errand: Errand) -> Bool {
    attempts[download.url].map { $0 > errand.start } ?? false
  }

  private func tally(_ downloads: [ArticleDownload], on errand: Errand) async throws -> ArticleTally
  {
    var tally = ArticleTally()
    for (download, state) in zip(downloads, try await states(of: downloads).states) {
      switch state {
      case .saved: tally.add(wasTried(download, on: errand) ? .new : .savedBefore, of: download.url)
      case .missing(let missing): tally.add(.missing(reason: missing.error), of: download.url)
      // Its entry has gone in the meantime.
      case .untried: break
      }
    }
    return tally
  }

  private func states(of downloads: [ArticleDownload]) async throws -> (
    states: [ArticleTable.State], hasRoomToSpare: Bool
  ) {
    let limit = SizeLimit(config.limits.maxSize)
    return try await services.store.read { [urls = downloads.map(\.url)] tables in
      (try urls.map(tables.articles.state), limit.hasRoomToSpare(at: try tables.space.usedBytes()))
    }
  }
}
