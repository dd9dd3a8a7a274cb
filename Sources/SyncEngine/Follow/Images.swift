import FoundationEssentials
import SyncCore
import SyncStore

/// Fetches the images of the lists whose sources want them, top entries first, and single images
/// for readers.
@Loop final class Images: FollowUp {
  private let config: Config
  private let services: Services
  private let queue: JobQueue
  /// One download of a URL at a time: whoever comes second finds the image there.
  private let urlTurns = KeyedSemaphore<String>()
  private let sourceTurns = KeyedSemaphore<String>()
  /// The downloads that no reader is waiting for, by URL.
  private var prefetches: [String: Task<Failure?, Never>] = [:]
  /// The lists whose images are being fetched.
  private var listCount = 0

  init(config: Config, services: Services, queue: JobQueue) {
    self.config = config
    self.services = services
    self.queue = queue
  }

  func follow(_ loads: [Load]) -> [StartedJob] {
    for load in loads where load.source.fetchesImages {
      guard let list = load.list else { continue }
      let job = load.started.job
      // Another page is no reason to retry the images of the pages before it.
      let trigger: Job.Trigger = job == .refresh(list: list.name, .hand) ? .hand : .schedule
      queue.spawn("the images of \(list.name)") { [self] in
        guard await load.started.outcome.entryCount != nil else { return }
        queue.add(.images(list: list.name, trigger)) { [self] in
          try await prefetch(list, trigger: trigger)
        }
      }
    }
    return []
  }

  /// Fetches an entry's image, unless it is there by the time that its turn comes.
  func fetch(ofEntry id: String, of source: ConfiguredSource) async throws {
    guard source.fetchesImages else {
      throw Failure(.refused, "this source fetches no images; set \"images\": true for it")
    }
    let now = services.clock.now
    let entry = try await services.store.read {
      try $0.entries.content(id, of: source.name, lastingBeyond: now)
    }
    guard let url = entry?.imageURL else {
      throw Failure(.missing, "no image is known for \(id.quoted)")
    }
    let holders = try await services.store.read {
      try $0.listings.fetchedLists(holding: id, of: source.name)
    }
    guard let list = holders.first.flatMap(config.list(named:)) ?? source.lists.first else {
      return
    }
    let download = ImageDownload(
      url: url, list: list, trigger: .hand, limits: config.limits, services: services)
    try await urlTurns.withTurn(url, limit: 1) {
      if try await !download.isSaved() { try await download.run() }
    }
  }

  private func prefetch(_ list: ConfiguredList, trigger: Job.Trigger) async throws -> Outcome {
    listCount += 1
    let result = await Result { try await prefetchDueImages(of: list, trigger: trigger) }
    listCount -= 1
    // Pruning looks at the whole cache, so only the last of many lists sets it off.
    if listCount == 0 { try await services.pruner.prune() }
    return try result.get()
  }

  private func prefetchDueImages(of list: ConfiguredList, trigger: Job.Trigger) async throws
    -> Outcome
  {
    try await cancelDownloadsThatNoListNeeds()
    let now = services.clock.now
    let (urls, dueURLs) = try await services.store.read { tables in
      let urls = try tables.listings.imageURLs(on: list.name)
      let dueURLs = try urls.filter { url in
        guard let saved = try tables.responses.image(at: url, at: now) else { return true }
        return ImageDownload.isDue(saved, on: list.source.schedule, trigger, at: now)
      }
      return (urls, dueURLs)
    }
    // Half of the connections stay free, so that slow images cannot hold up the source's lists.
    let width = max(1, list.source.connections / 2)
    let results = try await dueURLs.concurrentMap(width: width) { @Loop [self] url in
      try await sourceTurns.withTurn(list.source.name, limit: width) {
        try await prefetch(url, for: list, trigger: trigger)
      }
    }
    var outcome = Outcome(subject: list.name)
    let failures = results.compactMap { $0 }
    outcome.failure = failures.first?.prefixed("\(failures.count) of \(urls.count) failed, such as")
    return outcome
  }

  /// Returns the failure of an image that was tried.
  private func prefetch(
    _ url: String, for list: ConfiguredList, trigger: Job.Trigger
  ) async throws -> Failure? {
    let download = ImageDownload(
      url: url, list: list, trigger: trigger, limits: config.limits, services: services)
    let failure = try await urlTurns.withTurn(url, limit: 1) {
      let task = Loop.start { await Result { try await download.runIfWanted() }.failure }
      prefetches[url] = task
      defer { prefetches[url] = nil }
      return await withTaskCancellationHandler {
        await task.value
      } onCancel: {
        task.cancel()
      }
    }
    guard let failure, failure.kind != .cancelled else { return nil }
    services.log.debug("\(list.name): \(failure)")
    // A pause is no news, unless someone is watching.
    return failure.isPause && trigger != .hand ? nil : failure
  }

  private func cancelDownloadsThatNoListNeeds() async throws {
    let running = prefetches
    guard !running.isEmpty else { return }
    let unneeded = try await services.store.read { tables in
      try running.filter { try !tables.listings.hasEntry(withImage: $0.key) }
    }
    for task in unneeded.values { task.cancel() }
  }
}
