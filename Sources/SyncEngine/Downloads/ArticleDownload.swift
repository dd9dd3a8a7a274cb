import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP
import SyncSources
import SyncStore

/// Fetches one page, and saves its article or the reason why there is none.
@Loop struct ArticleDownload {
  private typealias Miss = MissingArticle.Miss

  /// As the entry has it.
  let url: String
  /// The same for all spellings and fragments of the URL.
  let page: String
  let host: String
  let referrer: Referrer
  /// For an entry whose page is saved with it: the entry's checksum, which follows that body.
  let madeFrom: Int?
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
    madeFrom = entry.kind == .url ? entry.checksum : nil
  }

  private var services: Services { terms.services }
  private nonisolated var source: ConfiguredSource { referrer.source }

  func state() async throws -> ArticleTable.State {
    try await services.store.read { try state(in: $0) }
  }

  nonisolated func state(in tables: Tables) throws -> ArticleTable.State {
    try tables.articles.state(of: url, madeFrom: madeFrom)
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
  func run() async throws -> Failure? {
    guard let miss = try await download() else { return nil }
    if miss.failure.kind == .cache || miss.failure.kind == .cancelled { throw miss.failure }
    try Task.checkCancellation()
    let earlierFailures =
      if case .missing(let earlier) = try await state() { earlier.failures } else { 0 }
    let failure = source.scrubbed(miss.failure)
    try await save(
      MissingArticle(
        after: miss, shownAs: failure.description, earlierFailures: earlierFailures,
        every: source.schedule.every, reach: referrer.reach(for: url), at: services.clock.now))
    return failure
  }

  /// Takes over what has come of another URL of the same page. Returns false if there is nothing
  /// that holds for this one too.
  func copy(from other: String) async throws -> Bool {
    let (state, saved, pictures) = try await services.store.read { tables in
      let articles = tables.articles
      return (
        try articles.state(of: other), try articles.article(at: other),
        try articles.pictures(of: other)
      )
    }
    if var article = saved {
      article.url = url
      try await services.pruner.makeRoom(for: ArticleTable.size(of: article))
      try await services.store.write { [article, source] in
        try $0.articles.save(article, pictures: pictures, for: source.name)
      }
      return true
    }
    guard case .missing(let missing) = state, !state.lacksPermission else { return false }
    try await save(missing)
    return true
  }

  /// Nil if the article is saved.
  private func download() async throws -> Miss? {
    guard !isVideo else { return Miss(failure: Failure(.refused, "a video has no article")) }
    guard let target = WebURL(url) else {
      return Miss(failure: Failure(.refused, "not an http or https URL"))
    }
    if madeFrom != nil { return try await decodeSavedBody(at: target) }
    let bodyLimit = terms.limits.maxBody
    var fetch = referrer.fetch(ofLink: target)
    fetch.headers.append("Accept", ArticleDecoder.accepted)
    fetch.objection = { ArticleDecoder.objection(to: $0, bodyLimit: bodyLimit) }
    var resource = Resource(fetch, decode: ArticleDecoder.decode)
    resource.isSaved = false
    let fetcher = try await terms.fetcher(forLink: fetch, of: source, bodyLimit: bodyLimit)
    defer { fetcher.close() }
    let session = fetcher.session
    switch await Result(awaiting: { try await fetcher.load(resource) }) {
    case .success(let found):
      try await session.commit(saving(found))
      return nil
    case .failure(let error):
      try await session.flush()
      let failure = Failure(error)
      return Miss(failure: failure, wasHeldBack: failure.isPause && !session.hasBegun)
    }
  }

  private func decodeSavedBody(at target: WebURL) async throws -> Miss? {
    let saved = try await services.store.read { [url, source] in
      try $0.responses.pinnedBody(at: url, of: source.name)
    }
    guard let saved else { return Miss(failure: Failure(.unavailable, "its body is not saved")) }
    if let objection = ArticleDecoder.objection(toType: saved.type) {
      return Miss(failure: objection)
    }
    let reply = Reply(
      url: target, contentType: saved.type, body: saved.bytes, fetchNumber: .unknown)
    switch await Result(awaiting: {
      try await services.decoders.run { try ArticleDecoder.decode(reply) }
    }) {
    case .success(let found):
      try await services.store.write(saving(found))
      return nil
    case .failure(let error):
      return Miss(failure: Failure(error))
    }
  }

  /// Makes room for an article, and returns the write that saves it.
  private func saving(_ found: Extraction) async throws -> Store.Body<Void> {
    let article = Article(
      url: url, title: found.title, author: found.author, text: found.text, html: found.html,
      wordCount: found.wordCount, fetchedAt: services.clock.now)
    let pictures = Array(found.pictures.prefix(Self.mostPictures))
    try await services.pruner.makeRoom(for: ArticleTable.size(of: article))
    return { [source, madeFrom] in
      try $0.articles.save(article, pictures: pictures, for: source.name, madeFrom: madeFrom)
    }
  }

  private func save(_ missing: MissingArticle) async throws {
    try await services.store.write { [url, source, madeFrom] in
      try $0.articles.save(missing, of: url, for: source.name, madeFrom: madeFrom)
    }
  }
}
