import FoundationEssentials
import SyncCore
import SyncStore

/// Saves the pages that the first entries of some lists link to, and single ones for readers. Their
/// pictures come after them.
@Loop final class Articles: FollowUp {
  private let config: Config
  private let services: Services
  private let queue: JobQueue
  private let images: Images
  private let downloads: ArticleQueue
  /// Nil if no list wants any.
  private let digest: String?
  /// The names of the lists that have a job, once for each.
  private var busyLists: [String] = []
  /// Whether the store says that articles are still to be fetched.
  private var isMarkedUnfinished = false
  private var catchUpStart: Date?

  init(config: Config, services: Services, queue: JobQueue, images: Images) {
    self.config = config
    self.services = services
    self.queue = queue
    self.images = images
    downloads = ArticleQueue(sizeLimit: SizeLimit(config.limits.maxSize), services: services)
    digest = services.prefetches ? config.articleDigest : nil
  }

  var progress: String? { downloads.progress }

  func follow(_ loads: [Load]) -> [StartedJob] {
    loads.compactMap { load in
      guard let list = load.list else { return startForEntry(after: load) }
      return start(for: list, load.prefetchTrigger, after: load.started)
    }
  }

  // MARK: Without a refresh

  /// Whether there is work that no refresh has set off: after a new config, after a run that was cut
  /// short, or when a page is to be tried again.
  func isBehind() async throws -> Bool {
    guard let digest, busyLists.isEmpty else { return false }
    return try await services.store.read { [now = services.clock.now] tables in
      guard try tables.settings.fulfilledArticleDigest == digest,
        let lastLook = try tables.settings.time(.lastLookAtArticles), lastLook <= now
      else { return true }
      return try tables.articles.hasRetry(after: lastLook, by: now)
    }
  }

  /// Starts a job for each list that has none.
  func catchUp() {
    catchUpStart = services.clock.now
    let busy = Set(busyLists)
    for list in config.lists where !busy.contains(list.name) { _ = start(for: list, .schedule) }
  }

  // MARK: For a list

  private func start(
    for list: ConfiguredList, _ trigger: Job.Trigger, after load: StartedJob? = nil
  ) -> StartedJob? {
    guard list.source.prefetch.articleCount > 0 else { return nil }
    let terms = DownloadTerms(trigger: trigger, limits: config.limits, services: services)
    let job = Job.articles(list: list.name, trigger)
    busyLists.append(list.name)
    return queue.add(job) { [self] in
      _ = await load?.outcome
      let result = await Result { try await fetch(for: list, as: job, on: terms) }
      if let index = busyLists.firstIndex(of: list.name) { busyLists.remove(at: index) }
      if busyLists.isEmpty { try await finish() }
      return try result.get()
    }
  }

  private func fetch(for list: ConfiguredList, as job: Job, on terms: DownloadTerms) async throws
    -> Outcome
  {
    let settings = list.source.prefetch
    let entries = try await services.store.read { [now = services.clock.now] in
      try $0.listings.links(on: list.name, limit: settings.articleCount, at: now)
    }
    let wanted = entries.compactMap { ArticleDownload(of: $0, under: config, on: terms) }
    let due = try await downloads.due(among: wanted)
    if !due.isEmpty { try await markUnfinished() }
    try await downloads.run(forList: due)
    let illustrated = wanted.filter {
      settings.wantsImages || $0.referrer.source.prefetch.wantsImages
    }
    var outcome = Outcome(subject: job.subject)
    outcome.failure = try await images.fetchPictures(in: illustrated, on: terms)
    outcome.articles = ArticleTally(
      wanted: Set(wanted.map(\.url)), tried: Set(wanted.filter(downloads.wasTried).map(\.url)),
      illustrated: Set(illustrated.map(\.url)))
    if !due.isEmpty, let summary = try await outcome.articles.lines(in: services).first {
      services.log.info("\(list.name): \(summary)")
    }
    return outcome
  }

  private func markUnfinished() async throws {
    guard !exchange(&isMarkedUnfinished, with: true) else { return }
    try await services.store.write { try $0.settings.setFulfilledArticleDigest(nil) }
  }

  /// Pruning looks at the whole cache, so only the last of many lists sets it off.
  private func finish() async throws {
    downloads.forgetAttempts()
    let lastLook = catchUpStart.take()
    let wasMarked = exchange(&isMarkedUnfinished, with: false)
    try Task.checkCancellation()
    if wasMarked || lastLook != nil {
      try await services.store.write(makesRoom: true) { [digest] tables in
        try tables.settings.setFulfilledArticleDigest(digest)
        if let lastLook { try tables.settings.set(.lastLookAtArticles, to: lastLook) }
      }
    }
    try await services.pruner.prune()
  }

  // MARK: For a reader

  /// Fetches an entry's article, unless it is there by the time that its turn comes. The reader does
  /// not wait for its pictures.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, settings) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryWithPrefetchSettings(id, of: source, under: config, at: now)
    }
    guard settings.articleCount > 0 else {
      throw Failure(.refused, "this source fetches no articles; set \"articles\" for it")
    }
    let terms = DownloadTerms(trigger: .hand, limits: config.limits, services: services)
    guard let download = ArticleDownload(of: entry, under: config, on: terms) else {
      throw Failure(.missing, "the entry \(id.quoted) links to no page")
    }
    try await downloads.run(forReader: download)
    guard settings.wantsImages else { return }
    queue.spawn("the pictures of \(source.name) \(id.quoted)") { [self] in
      _ = try await images.fetchPictures(in: [download], on: terms)
    }
  }

  /// The entry is what was asked for, so an article that cannot be had is no failure.
  private func startForEntry(after load: Load) -> StartedJob? {
    guard case .entries(_, let ids, .hand) = load.started.job, let id = ids.first,
      config.wantsArticles(of: load.source)
    else { return nil }
    let job = Job.article(source: load.source.name, entryID: id)
    return queue.add(job) { [self] in
      guard await load.started.outcome.failure == nil else { return Outcome(subject: job.subject) }
      let failure = await Result { try await fetch(ofEntry: id, of: load.source) }.failure
      try Task.checkCancellation()
      if let failure { services.log.debug("\(job.subject): \(failure)") }
      return Outcome(subject: job.subject)
    }
  }
}
