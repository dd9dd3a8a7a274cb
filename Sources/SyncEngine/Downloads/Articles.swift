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
  private let catchUp: ArticleCatchUp
  private let isAnyWanted: Bool
  /// The names of the lists that have a job, once for each.
  private var busyLists: [String] = []
  /// The lists that no job has begun to look through since the last catch-up.
  private var unseenLists: Set<String> = []

  init(config: Config, services: Services, queue: JobQueue, images: Images) {
    self.config = config
    self.services = services
    self.queue = queue
    self.images = images
    downloads = ArticleQueue(sizeLimit: SizeLimit(config.limits.maxSize), services: services)
    catchUp = ArticleCatchUp(store: services.store, clock: services.clock)
    isAnyWanted = services.prefetches && config.wantsArticles
  }

  var progress: String? { downloads.progress }

  func follow(_ loads: [Load]) -> [StartedJob] {
    loads.compactMap { load in
      guard let list = load.list else { return startForEntry(after: load) }
      return start(for: list, load.prefetchTrigger, after: load.started)
    }
  }

  // MARK: Without a refresh

  /// Comes before any job.
  func prepare() async throws {
    if isAnyWanted { try await catchUp.load() }
  }

  /// Whether there is work that no refresh has set off.
  func isBehind() async throws -> Bool {
    try await isAnyWanted ? catchUp.isDue() : false
  }

  /// Starts a job for each list that has none. One whose job is under way gets it afterwards.
  func startCatchingUp() {
    catchUp.noteLook()
    let busy = Set(busyLists)
    for list in config.lists where list.source.prefetch.wantsArticles {
      unseenLists.insert(list.name)
      if !busy.contains(list.name) { start(for: list, .schedule) }
    }
  }

  // MARK: For a list

  @discardableResult
  private func start(
    for list: ConfiguredList, _ trigger: Job.Trigger, after load: StartedJob? = nil
  ) -> StartedJob? {
    guard list.source.prefetch.wantsArticles else { return nil }
    let terms = DownloadTerms(trigger: trigger, limits: config.limits, services: services)
    let job = Job.articles(list: list.name, trigger)
    busyLists.append(list.name)
    return queue.add(job) { [self] in
      _ = await load?.outcome
      unseenLists.remove(list.name)
      let result = await Result { try await fetch(for: list, as: job, on: terms) }
      if result.failure != nil { catchUp.noteFailure() }
      if let index = busyLists.firstIndex(of: list.name) { busyLists.remove(at: index) }
      if unseenLists.contains(list.name) { start(for: list, .schedule) }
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
    if !due.isEmpty { try await catchUp.markUnfinished() }
    try await downloads.run(forList: due)
    let illustrated = wanted.filter {
      settings.wantsImages || $0.referrer.source.prefetch.wantsImages
    }
    var outcome = Outcome(subject: job.subject)
    outcome.failure = try await images.fetchPictures(in: illustrated, on: terms)
    outcome.articles = ArticleTally(
      wanted: Set(wanted.map(\.url)), tried: Set(wanted.filter(downloads.wasTried).map(\.url)),
      illustrated: Set(illustrated.map(\.url)))
    if !due.isEmpty {
      let lines = try await services.store.read(outcome.articles.articleLines)
      if let summary = lines.first { services.log.info("\(list.name): \(summary)") }
    }
    return outcome
  }

  /// Pruning looks at the whole cache, so only the last of many lists sets it off.
  private func finish() async throws {
    downloads.forgetAttempts()
    try Task.checkCancellation()
    try await catchUp.markFinished()
    try await services.pruner.prune()
  }

  // MARK: For a reader

  /// Fetches an entry's article, unless it is there by the time that its turn comes. The reader does
  /// not wait for its pictures.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, settings) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryWithPrefetchSettings(id, of: source, under: config, at: now)
    }
    guard settings.wantsArticles else {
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
