import FoundationEssentials
import SyncCore
import SyncStore

/// Finds the images and articles that lists and readers want, and puts them on the queue. A download
/// that fails never fails its list.
///
/// The database alone says which lists are still to be looked through, so a kill loses no download.
@Loop final class Downloads {
  private typealias Occasion = DownloadQueue.Occasion

  /// The retries of a list that fall due within this time share one look at it.
  private static let leastInterval = Duration.seconds(30)
  /// On a full disk, each look would download for nothing.
  private static let restAfterFailure = Duration.minutes(5)

  private let config: Config
  private let services: Services
  private let jobs: JobQueue
  private let queue: DownloadQueue
  /// The names of those that want any.
  private let sources: [String]
  /// By the names of the lists, how many looks at them have yet to end.
  private var lookCounts: [String: Int] = [:]
  private var restEnd = ContinuousClock.now
  /// By URL, those that were found due since no list was downloading.
  private var dueArticles: [String: (download: Download, occasion: Occasion)] = [:]

  init(config: Config, services: Services, jobs: JobQueue) {
    self.config = config
    self.services = services
    self.jobs = jobs
    queue = DownloadQueue(limits: config.limits, services: services)
    sources = services.prefetches ? config.sources.filter(\.prefetch.wantsAny).map(\.name) : []
  }

  /// For a person who is waiting. Nil while there is no article to fetch.
  var progress: String? {
    guard !dueArticles.isEmpty else { return nil }
    let endedCount = dueArticles.values.count { queue.wasTried($0.download, on: $0.occasion) }
    guard endedCount < dueArticles.count else { return "the articles' pictures" }
    return "\(endedCount) of \(dueArticles.count.counting("article"))"
  }

  // MARK: For lists

  /// Those that have to be looked through although none is refreshed: after a new config, after
  /// work that was cut short, and when a download is to be tried again.
  func dueLists() async throws -> [ConfiguredList] {
    guard !sources.isEmpty, .now >= restEnd else { return [] }
    let names = try await services.store.read { [sources, now = services.clock.now] in
      try $0.downloads.dueLists(of: sources, at: now)
    }
    return names.compactMap(config.list(named:))
  }

  /// Leaves out a list that is being looked through already.
  func start(for lists: [ConfiguredList]) {
    for list in lists where lookCounts[list.name] == nil { start(for: list, .schedule) }
  }

  /// Nil if the list wants nothing.
  @discardableResult
  func start(for list: ConfiguredList, _ trigger: Job.Trigger, after load: Work? = nil) -> Work? {
    guard services.prefetches, list.source.prefetch.wantsAny else { return nil }
    let occasion = Occasion(trigger: trigger)
    let subject = "the downloads of \(list.name)"
    lookCounts[list.name, default: 0] += 1
    return jobs.addStep(subject, trigger) { [self] in
      defer { endLook(at: list) }
      _ = await load?.outcome
      var outcome = Outcome(subject: subject)
      do {
        outcome.articles = try await look(through: list, on: occasion)
      } catch let failure as Failure where failure.kind != .cancelled {
        restEnd = .now + Self.restAfterFailure
        services.log.notice("\(subject): \(failure)")
      }
      return outcome
    }
  }

  private func endLook(at list: ConfiguredList) {
    lookCounts[list.name]? -= 1
    if lookCounts[list.name] == 0 { lookCounts[list.name] = nil }
    guard lookCounts.isEmpty else { return }
    dueArticles = [:]
    queue.forgetAttempts()
  }

  private func look(through list: ConfiguredList, on occasion: Occasion) async throws
    -> ArticleTally
  {
    try Task.checkCancellation()
    try await queue.cancelThoseThatNothingShows()
    let settings = list.source.prefetch
    let (state, withImages, withArticles) = try await services.store.read {
      [now = services.clock.now] in
      (
        try $0.lists.state(of: list.name),
        settings.wantsImages ? try $0.listings.links(on: list.name, at: now) : [],
        try $0.listings.links(on: list.name, limit: settings.articleCount, at: now)
      )
    }
    let images = withImages.compactMap { Download(.image, of: $0, under: config) }.unique(by: \.url)
    let articles = withArticles.compactMap { Download(.article, of: $0, under: config) }
    let illustrated = articles.filter { settings.wantsImages || $0.source.prefetch.wantsImages }

    async let imageRetry = run(images, of: list, on: occasion)
    let articleRetry = try await run(articles, of: list, on: occasion)
    let pictureRetry = try await run(pictures(in: illustrated), of: list, on: occasion)
    let retryTime = try await [imageRetry, articleRetry, pictureRetry].compactMap { $0 }.min()
    try await scheduleLook(at: state, for: retryTime)

    let tried = articles.filter { queue.wasTried($0, on: occasion) }
    let tally = ArticleTally(
      wanted: Set(articles.map(\.url)), tried: Set(tried.map(\.url)),
      illustrated: Set(illustrated.map(\.url)))
    if !tried.isEmpty, let summary = try await services.store.read(tally.articleLines).first {
      services.log.info("\(list.name): \(summary)")
    }
    return tally
  }

  /// Makes those that are due, and returns when the first that has failed is to be tried again.
  private func run(_ downloads: [Download], of list: ConfiguredList, on occasion: Occasion)
    async throws -> Date?
  {
    guard let kind = downloads.first?.kind else { return nil }
    let start = services.clock.now
    let due = try await queue.due(among: downloads, on: occasion)
    for download in due where kind == .article { dueArticles[download.url] = (download, occasion) }
    let failures = try await queue.run(due, on: occasion)
    // An article that is missing says why for itself.
    if kind != .article, let failure = failures.first {
      let count = "\(failures.count) of \(downloads.count)"
      services.log.notice(
        "the \(kind.rawValue)s of \(list.name): \(count) failed, such as: \(failure)")
    }
    // One that was due and could not be tried, as for lack of room, waits for the list's next refresh.
    return try await services.store.read { [now = services.clock.now] tables in
      try downloads.compactMap { try $0.retryTime(in: tables, at: now) }.filter { $0 > start }.min()
    }
  }

  private func scheduleLook(at list: ListState, for retryTime: Date?) async throws {
    let time = retryTime.map { max($0, services.clock.now + Self.leastInterval) }
    guard time != list.downloadsDueAt else { return }
    try await services.store.write(makesRoom: true) { try $0.downloads.setDueTime(time, of: list) }
  }

  private func pictures(in articles: [Download]) async throws -> [Download] {
    guard !articles.isEmpty else { return [] }
    let pictures = try await services.store.read { tables in
      try articles.flatMap { article in
        try tables.articles.pictures(of: article.url).map { Download(picture: $0, in: article) }
      }
    }
    return pictures.unique(by: \.url)
  }

  // MARK: For readers

  /// Fetches an entry's image or article, unless it is there by the time that its turn comes. The
  /// reader does not wait for an article's pictures.
  func fetch(_ kind: Download.Kind, ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, settings) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryWithPrefetchSettings(id, of: source, under: config, at: now)
    }
    let isImage = kind == .image
    guard isImage ? settings.wantsImages : settings.wantsArticles else {
      let setting = isImage ? #""images": true"# : #""articles""#
      throw Failure(.refused, "this source fetches no \(kind.rawValue)s; set \(setting) for it")
    }
    guard let download = Download(kind, of: entry, under: config) else {
      throw Failure(
        .missing,
        isImage ? "no image is known for \(id.quoted)" : "the entry \(id.quoted) links to no page")
    }
    try await queue.run(forReader: download)
    guard !isImage, settings.wantsImages else { return }
    jobs.spawn("the pictures of \(source.name) \(id.quoted)") { [self] in
      _ = try await queue.run(pictures(in: [download]), on: Occasion(trigger: .hand))
    }
  }
}
