import FoundationEssentials
import SyncCore
import SyncStore

/// Fetches the images of the lists that want them, top entries first; single images for readers;
/// and the pictures in articles.
@Loop final class Images: FollowUp {
  /// The most pictures of one list's articles that wait for their hosts at a time.
  private static let widthForPictures = 16

  private let config: Config
  private let services: Services
  private let queue: JobQueue
  /// One download of a URL at a time: whoever comes second finds the image there.
  private let urlTurns = KeyedSemaphore<String>()
  private let sourceTurns = KeyedSemaphore<String>()
  /// The downloads that no reader is waiting for, by URL.
  private var prefetches: [String: (download: ImageDownload, task: Task<Failure?, Never>)] = [:]
  /// The lists whose images are being fetched.
  private var listCount = 0

  init(config: Config, services: Services, queue: JobQueue) {
    self.config = config
    self.services = services
    self.queue = queue
  }

  private func terms(_ trigger: Job.Trigger) -> DownloadTerms {
    DownloadTerms(trigger: trigger, limits: config.limits, services: services)
  }

  func follow(_ loads: [Load]) -> [StartedJob] {
    for load in loads where load.source.prefetch.wantsImages {
      guard let list = load.list else { continue }
      queue.spawn("the images of \(list.name)") { [self] in
        guard await load.started.outcome.entryCount != nil else { return }
        queue.add(.images(list: list.name, load.prefetchTrigger)) { [self] in
          try await prefetch(list, on: terms(load.prefetchTrigger))
        }
      }
    }
    return []
  }

  /// Fetches an entry's image, unless it is there by the time that its turn comes.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, settings) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryWithPrefetchSettings(id, of: source, under: config, at: now)
    }
    guard settings.wantsImages else {
      throw Failure(.refused, "this source fetches no images; set \"images\": true for it")
    }
    guard let download = download(of: entry, on: terms(.hand)) else {
      throw Failure(.missing, "no image is known for \(id.quoted)")
    }
    try await urlTurns.withTurn(download.url, limit: 1) {
      if try await !download.isSaved() { try await download.run() }
    }
  }

  /// Fetches those that are not there. Returns what has failed.
  func fetchPictures(in articles: [ArticleDownload], on terms: DownloadTerms) async throws
    -> Failure?
  {
    guard !articles.isEmpty else { return nil }
    let pictures = try await services.store.read { [urls = articles.map(\.url)] in
      try urls.map($0.articles.pictures)
    }
    let downloads = zip(articles, pictures).flatMap { article, urls in
      urls.map {
        ImageDownload(url: $0, kind: .inArticle, referrer: article.referrer, terms: terms)
      }
    }
    let distinct = downloads.unique(by: \.url)
    let failures = try await fetchIfDue(distinct, width: Self.widthForPictures)
    return failures.first?.prefixed(
      "\(failures.count) of \(distinct.count.counting("picture")) failed, such as")
  }

  private func download(of entry: ListingTable.Links, on terms: DownloadTerms) -> ImageDownload? {
    guard let url = entry.imageURL, let referrer = Referrer(of: entry, under: config) else {
      return nil
    }
    return ImageDownload(url: url, kind: .ofEntry, referrer: referrer, terms: terms)
  }

  private func prefetch(_ list: ConfiguredList, on terms: DownloadTerms) async throws -> Outcome {
    listCount += 1
    let result = await Result { try await fetchImages(of: list, on: terms) }
    listCount -= 1
    // Pruning looks at the whole cache, so only the last of many lists sets it off.
    if listCount == 0 { try await services.pruner.prune() }
    return Outcome(subject: list.name, failure: try result.get())
  }

  private func fetchImages(of list: ConfiguredList, on terms: DownloadTerms) async throws
    -> Failure?
  {
    try await cancelDownloadsThatNoListNeeds()
    let now = services.clock.now
    let entries = try await services.store.read { try $0.listings.links(on: list.name, at: now) }
    let downloads = entries.compactMap { download(of: $0, on: terms) }.unique(by: \.url)
    let failures = try await fetchIfDue(
      downloads, width: downloads.map(\.source.imageWidth).max() ?? 1)
    return failures.first?.prefixed("\(failures.count) of \(downloads.count) failed, such as")
  }

  /// Returns the failures of those that were due.
  private func fetchIfDue(_ downloads: [ImageDownload], width: Int) async throws -> [Failure] {
    let now = services.clock.now
    let due = try await services.store.read { tables in
      try downloads.filter { $0.isDue(try tables.responses.image(at: $0.url, at: now), at: now) }
    }
    let results = try await due.concurrentMap(width: width) { @Loop [self] download in
      // A picture has the few connections for links, and so waits for no source's.
      guard download.kind == .ofEntry else { return try await prefetch(download) }
      let source = download.source
      return try await sourceTurns.withTurn(source.name, limit: source.imageWidth) {
        try await prefetch(download)
      }
    }
    return results.compactMap { $0 }
  }

  /// Returns the failure of an image that was tried.
  private func prefetch(_ download: ImageDownload) async throws -> Failure? {
    let url = download.url
    let failure = try await urlTurns.withTurn(url, limit: 1) {
      let task = Loop.start { await Result { try await download.runIfWanted() }.failure }
      prefetches[url] = (download, task)
      defer { prefetches[url] = nil }
      return await withTaskCancellationHandler {
        await task.value
      } onCancel: {
        task.cancel()
      }
    }
    guard let failure, failure.kind != .cancelled else { return nil }
    services.log.debug("\(download.source.name): \(failure)")
    // A pause is no news, unless someone is watching.
    return failure.isPause && download.terms.trigger != .hand ? nil : failure
  }

  private func cancelDownloadsThatNoListNeeds() async throws {
    let running = Array(prefetches.values)
    guard !running.isEmpty else { return }
    let unneeded = try await services.store.read { tables in
      try running.filter { try !$0.download.isWanted(in: tables) }
    }
    for prefetch in unneeded { prefetch.task.cancel() }
  }
}

extension ConfiguredSource {
  /// Half of its connections stay free, so that slow images cannot hold up its lists.
  fileprivate var imageWidth: Int { max(1, connections / 2) }
}
