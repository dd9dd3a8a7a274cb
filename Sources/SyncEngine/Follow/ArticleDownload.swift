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
  /// The same for all spellings and fragments of the URL.
  let page: String
  let host: String
  let referrer: Referrer
  private let isVideo: Bool
  let terms: DownloadTerms

  private nonisolated static let mostPictures = 100

  /// Nil if the entry links to nothing.
  init?(of entry: ListingTable.Links, under config: Config, on terms: DownloadTerms) {
    guard let url = entry.url, let referrer = Referrer(of: entry, under: config) else { return nil }
    self.url = url
    let pageURL = WebURL(url.cut(at: "#").head)
    page = pageURL?.text ?? url
    host = pageURL?.hostName ?? ""
    self.referrer = referrer
    self.terms = terms
    isVideo = entry.kind == .video
  }

  private var services: Services { terms.services }
  private nonisolated var source: ConfiguredSource { referrer.source }

  func state() async throws -> ArticleTable.State {
    try await services.store.read { [url] in try $0.articles.state(of: url) }
  }

  /// Whether a list is to try it now.
  func isDue(in state: ArticleTable.State, hasRoomToSpare: Bool) -> Bool {
    guard case .missing(let missing) = state else { return state == .untried }
    let occasion = MissingArticle.Occasion(
      trigger: terms.trigger, reach: referrer.reach(for: url), hasRoomToSpare: hasRoomToSpare,
      slack: source.schedule.slack)
    return missing.isDue(on: occasion, at: services.clock.now)
  }

  /// Returns the page's failure. It throws only for the cache's, and if it is cancelled.
  func run(after state: ArticleTable.State) async throws -> Failure? {
    do {
      if try await !copyFromSamePage() { try await download() }
      return nil
    } catch let failure as Failure where failure.kind != .cache && failure.kind != .cancelled {
      try Task.checkCancellation()
      try await record(failure, after: state)
      return source.scrubbed(failure)
    }
  }

  /// The entries of a changelog link to one page, each with a fragment of its own.
  private func copyFromSamePage() async throws -> Bool {
    let found = try await services.store.read { [page] tables in
      try tables.articles.article(ofPage: page).map {
        ($0, try tables.articles.pictures(of: $0.url))
      }
    }
    guard case (var article, let pictures)? = found else { return false }
    article.url = url
    try await services.pruner.makeRoom(for: ArticleTable.size(of: article))
    try await services.store.write { [article, page, source] in
      try $0.articles.save(article, ofPage: page, pictures: pictures, for: source.name)
    }
    return true
  }

  private func download() async throws {
    guard !isVideo else { throw Failure(.refused, "a video has no article") }
    guard let target = WebURL(url) else { throw Failure(.refused, "not an http or https URL") }
    let bodyLimit = terms.limits.maxBody
    var fetch = referrer.fetch(ofLink: target)
    fetch.headers.append("Accept", ArticleDecoder.accepted)
    fetch.objection = { ArticleDecoder.objection(to: $0, bodyLimit: bodyLimit) }
    var resource = Resource(fetch, decode: ArticleDecoder.decode)
    resource.isSaved = false
    let fetcher = try await terms.fetcher(forLink: fetch, of: source, bodyLimit: bodyLimit)
    defer { fetcher.close() }
    let result = await Result { try await fetcher.load(resource) }
    if result.failure != nil { try await fetcher.session.flush() }
    try await commit(try result.get(), in: fetcher.session)
  }

  private func commit(_ found: Extraction, in session: FetchSession) async throws {
    let article = Article(
      url: url, title: found.title, author: found.author, text: found.text, html: found.html,
      wordCount: found.wordCount, fetchedAt: services.clock.now)
    let pictures = Array(found.pictures.prefix(Self.mostPictures))
    try await services.pruner.makeRoom(for: ArticleTable.size(of: article))
    try await session.commit { [page, source] in
      try $0.articles.save(article, ofPage: page, pictures: pictures, for: source.name)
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
