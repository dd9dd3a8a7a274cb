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

  private func errand(_ trigger: Job.Trigger) -> Errand {
    Errand(trigger: trigger, limits: config.limits, services: services)
  }

  func follow(_ loads: [Load]) -> [StartedJob] {
    for load in loads where load.source.wishes.wantsImages {
      guard let list = load.list else { continue }
      queue.spawn("the images of \(list.name)") { [self] in
        guard await load.started.outcome.entryCount != nil else { return }
        queue.add(.images(list: list.name, load.prefetchTrigger)) { [self] in
          let failure = try await fetchImages(of: list, on: errand(load.prefetchTrigger))
          return Outcome(subject: list.name, failure: failure)
        }
      }
    }
    return []
  }

  /// Fetches an entry's image, unless it is there by the time that its turn comes.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    let (entry, wishes) = try await services.store.read { [config, now = services.clock.now] in
      try $0.entryAndWishes(id, of: source, under: config, at: now)
    }
    guard wishes.wantsImages else {
      throw Failure(.refused, "this source fetches no images; set \"images\": true for it")
    }
    guard let download = download(of: entry, on: errand(.hand)) else {
      throw Failure(.missing, "no image is known for \(id.quoted)")
    }
    try await urlTurns.withTurn(download.url, limit: 1) {
      if try await !download.isSaved() { try await download.run() }
    }
  }

  /// Fetches those that are not there, and renews the others. Returns what has failed.
  func fetchPictures(in articles: [ArticleDownload], on errand: Errand) async throws -> Failure? {
    guard !articles.isEmpty else { return nil }
    let pictures = try await services.store.read { [urls = articles.map(\.url)] in
      try urls.map($0.articles.pictures)
    }
    let downloads = zip(articles, pictures).flatMap { article, urls in
      urls.map {
        ImageDownload(url: $0, kind: .inArticle, referrer: article.referrer, errand: errand)
      }
    }
    return try await prefetch(downloads.unique(by: \.url), width: Self.widthForPictures)
  }

  private func download(of entry: ListingTable.Links, on errand: Errand) -> ImageDownload? {
    guard let url = entry.imageURL, let referrer = Referrer(of: entry, under: config) else {
      return nil
    }
    return ImageDownload(url: url, kind: .ofEntry, referrer: referrer, errand: errand)
  }

  private func fetchImages(of list: ConfiguredList, on errand: Errand) async throws -> Failure? {
    try await cancelDownloadsThatNoListNeeds()
    let entries = try await services.store.read { try $0.listings.links(on: list.name) }
    let downloads = entries.compactMap { download(of: $0, on: errand) }.unique(by: \.url)
    return try await prefetch(downloads, width: downloads.map(\.source.imageWidth).max() ?? 1)
  }

  private func prefetch(_ downloads: [ImageDownload], width: Int) async throws -> Failure? {
    listCount += 1
    let result = await Result {
      try await due(among: downloads).concurrentMap(width: width) { @Loop [self] download in
        // A picture has the few connections for links, and so waits for no source's.
        guard download.kind == .ofEntry else { return try await prefetch(download) }
        return try await sourceTurns.withTurn(
          download.source.name, limit: download.source.imageWidth
        ) {
          try await prefetch(download)
        }
      }
    }
    listCount -= 1
    // Pruning looks at the whole cache, so only the last of many lists sets it off.
    if listCount == 0 { try await services.pruner.prune() }
    let failures = try result.get().compactMap { $0 }
    return failures.first?.prefixed("\(failures.count) of \(downloads.count) failed, such as")
  }

  /// On the way, it renews the pictures that have used up half of their time.
  private func due(among downloads: [ImageDownload]) async throws -> [ImageDownload] {
    let now = services.clock.now
    let records = try await services.store.read { tables in
      try downloads.map { try tables.responses.image(at: $0.url, at: now) }
    }
    let renewals = zip(downloads, records).compactMap {
      download, saved -> (ResponseRecord, Date)? in
      guard download.kind == .inArticle, let saved else { return nil }
      let expiry = download.expiryOfPicture(at: now)
      return expiry.since(saved.expiresAt) > download.source.schedule.maxAge / 2
        ? (saved, expiry) : nil
    }
    try await services.store.writeInSteps(renewals) { tables, renewals in
      for (record, expiry) in renewals { try tables.responses.prolong(record, until: expiry) }
    }
    return zip(downloads, records).filter { $0.isDue($1, at: now) }.map(\.0)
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
    return failure.isPause && download.errand.trigger != .hand ? nil : failure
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
