import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP
import SyncSources
import SyncStore

/// Fetches one page, and saves its article or the reason why there is none.
@Loop struct ArticleDownload {
  /// As the entry has it.
  let url: String
  let referrer: Referrer
  private let isVideo: Bool
  private let errand: Errand

  private nonisolated static let mostPictures = 100

  /// Nil if the entry links to nothing.
  init?(of entry: ListingTable.Links, under config: Config, on errand: Errand) {
    guard let url = entry.url, let referrer = Referrer(of: entry, under: config) else { return nil }
    self.url = url
    self.referrer = referrer
    self.errand = errand
    isVideo = entry.kind == .video
  }

  private var services: Services { errand.services }
  private nonisolated var source: ConfiguredSource { referrer.source }

  func state() async throws -> ArticleTable.State {
    try await services.store.read { [url] in try $0.articles.state(of: url) }
  }

  /// Whether a list is to try it now.
  func isDue(in state: ArticleTable.State, hasRoomToSpare: Bool) -> Bool {
    guard case .missing(let missing) = state else { return state == .untried }
    let terms = MissingArticle.Terms(
      trigger: errand.trigger, reach: referrer.reach(for: url), hasRoomToSpare: hasRoomToSpare,
      slack: source.schedule.slack)
    return missing.isDue(on: terms, at: services.clock.now)
  }

  /// Returns the page's failure. It throws only for the cache's, and if it is cancelled.
  func run(after state: ArticleTable.State) async throws -> Failure? {
    do {
      try await save()
      return nil
    } catch let failure as Failure where failure.kind != .cache && failure.kind != .cancelled {
      try Task.checkCancellation()
      try await record(failure, after: state)
      return source.scrubbed(failure)
    }
  }

  private func save() async throws {
    guard !isVideo else { throw Failure(.refused, "a video has no article") }
    guard let target = WebURL(url) else { throw Failure(.refused, "not an http or https URL") }
    let bodyLimit = errand.limits.maxBody
    var fetch = referrer.fetch(ofLink: target)
    fetch.headers.append("Accept", ArticleDecoder.accepted)
    fetch.objection = { ArticleDecoder.objection(to: $0, bodyLimit: bodyLimit) }
    var page = Resource(fetch, decode: ArticleDecoder.decode)
    page.isSaved = false
    let fetcher = try await errand.fetcher(forLink: fetch, of: source, bodyLimit: bodyLimit)
    defer { fetcher.close() }
    let result = await Result { try await fetcher.load(page) }
    if result.failure != nil { try await fetcher.session.flush() }
    try await commit(try result.get(), in: fetcher.session)
  }

  private func commit(_ found: Extraction, in session: FetchSession) async throws {
    let article = Article(
      url: url, title: found.title, author: found.author, text: found.text, html: found.html,
      wordCount: found.wordCount, fetchedAt: services.clock.now)
    let pictures = Array(found.pictures.prefix(Self.mostPictures))
    try await services.pruner.makeRoom(for: ArticleTable.size(of: article))
    try await session.commit { [source] in
      try $0.articles.save(article, pictures: pictures, for: source.name)
    }
  }

  private func record(_ failure: Failure, after state: ArticleTable.State) async throws {
    let earlierFailures = if case .missing(let earlier) = state { earlier.failures } else { 0 }
    let missing = MissingArticle(
      after: failure, shownAs: source.scrubbed(failure).description,
      failures: earlierFailures + 1, every: source.schedule.every, reach: referrer.reach(for: url),
      at: services.clock.now)
    try await services.store.write { [url, source] in
      try $0.articles.save(missing, of: url, for: source.name)
    }
  }
}
