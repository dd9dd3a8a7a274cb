import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP
import SyncSources
import SyncStore

// One download: its request, its decoder, and what is saved of it.
extension DownloadQueue {
  private static let largestImage = 10_000_000
  private static let mostPictures = 100
  private static let lackOfRoom = Failure(
    .refused, "there is no room for it within limits.max_size")

  /// Saves it, or else throws the reason why not. That is saved too, unless it says nothing about the URL.
  /// With `needsRoomToSpare`, a new image must push out nothing else.
  func fetch(_ download: Download, on occasion: Occasion, needsRoomToSpare: Bool = true)
    async throws
  {
    let room = download.kind != .article && needsRoomToSpare ? try await room(for: download) : .max
    let bodyLimit =
      download.kind == .article ? limits.maxBody : min(limits.maxBody, Self.largestImage)
    let fetcher = try await SourceFetcher(
      download.source, trigger: occasion.trigger, bodyLimit: bodyLimit,
      isForLinks: download.kind != .image, services: services)
    defer { fetcher.close() }
    do {
      let fetch = try request(for: download, through: fetcher, on: occasion)
      if download.kind == .article {
        let found = try await article(of: download, by: fetch, through: fetcher)
        try await save(found, for: endAttempt(at: download), in: fetcher.session)
      } else {
        try await saveImage(download, by: fetch, within: room, through: fetcher)
        _ = endAttempt(at: download)
      }
    } catch let failure as Failure where failure.kind != .cache && failure.kind != .cancelled {
      try Task.checkCancellation()
      try await save(failure, for: endAttempt(at: download), in: fetcher.session)
      throw download.source.scrubbed(failure)
    }
  }

  /// A link is held to its site's robots.txt.
  private func request(
    for download: Download, through fetcher: SourceFetcher, on occasion: Occasion
  )
    throws -> Fetch
  {
    guard let url = WebURL(download.url) else {
      throw Failure(.refused, "not an http or https URL")
    }
    if download.kind == .image { return download.referrer.fetch(ofImage: url) }
    let fetch = download.referrer.fetch(ofLink: url)
    fetcher.session.checkPermission = { [services, policy = fetcher.session.policy] url in
      try await services.robots.check(url, for: fetch, policy: policy, since: occasion.start)
    }
    return fetch
  }

  private func save(_ failure: Failure, for downloads: [Download], in session: FetchSession)
    async throws
  {
    let wasHeldBack = failure.isPause && !session.hasBegun
    try await session.commit { [now = services.clock.now] tables in
      for download in downloads {
        let (url, kind, madeFrom) = (download.url, download.kind, download.madeFrom)
        let earlier = try tables.downloads.failure(of: url, as: kind, madeFrom: madeFrom)
        let failed = FailedDownload(
          failure, of: download, wasHeldBack: wasHeldBack, earlierFailures: earlier?.failures ?? 0,
          at: now)
        try tables.downloads.save(failed, of: url, as: kind, madeFrom: madeFrom)
      }
    }
  }

  // MARK: Images

  /// The most bytes that it may have. Throws if it is new, and there is no room to spare.
  private func room(for image: Download) async throws -> Int {
    let limit = SizeLimit(limits.maxSize)
    return try await services.store.read {
      [now = services.clock.now, lack = Self.lackOfRoom] tables in
      if try image.isSaved(in: tables, at: now) { return .max }
      let usedBytes = try tables.space.usedBytes()
      guard limit.hasRoomToSpare(at: usedBytes) else { throw lack }
      return limit.bytes - usedBytes
    }
  }

  private func saveImage(
    _ image: Download, by fetch: Fetch, within room: Int, through fetcher: SourceFetcher
  )
    async throws
  {
    var fetch = fetch
    fetch.explain = { response in
      let isGone = response.status == HTTPStatus.gone
      return isGone ? Failure(.gone, response.failure.description) : response.failure
    }
    try await fetcher.keepImage(fetch, listedAs: image.url) { version in
      guard let type = version.download.flatMap(ImageDecoder.contentType(of:)) else {
        throw Failure.invalidData("not an image")
      }
      guard version.record.size <= room else { throw Self.lackOfRoom }
      version.record.contentType = type
      // A large one is written before the commit below, and a kill may come in between.
      if image.kind == .picture { version.record.expiresAt = .distantFuture }
    }
    try await fetcher.session.commit { tables in
      try tables.articles.preserveIfPicture(image.url)
      try tables.downloads.forgetFailure(of: image.url, as: image.kind)
    }
  }

  // MARK: Articles

  private func article(of download: Download, by fetch: Fetch, through fetcher: SourceFetcher)
    async throws -> Extraction
  {
    guard !download.isOfVideo else { throw Failure(.refused, "a video has no article") }
    if download.madeFrom != nil { return try await article(inSavedBodyOf: download, at: fetch.url) }
    var resource = Resource(fetch, decode: ArticleDecoder.decode)
    resource.fetch.headers.append("Accept", ArticleDecoder.accepted)
    resource.fetch.objection = { [limits] in
      ArticleDecoder.objection(to: $0, bodyLimit: limits.maxBody)
    }
    resource.isSaved = false
    return try await fetcher.load(resource)
  }

  private func article(inSavedBodyOf download: Download, at url: WebURL) async throws -> Extraction
  {
    let saved = try await services.store.read {
      try $0.responses.pinnedBody(at: download.url, of: download.source.name)
    }
    guard let saved else { throw Failure(.unavailable, "its body is not saved") }
    if let objection = ArticleDecoder.objection(toType: saved.type) { throw objection }
    let reply = Reply(url: url, contentType: saved.type, body: saved.bytes, fetchNumber: .unknown)
    return try await services.decoders.run { try ArticleDecoder.decode(reply) }
  }

  private func save(_ found: Extraction, for downloads: [Download], in session: FetchSession)
    async throws
  {
    let pictures = Array(found.pictures.prefix(Self.mostPictures))
    for download in downloads {
      let article = Article(
        url: download.url, title: found.title, author: found.author, text: found.text,
        html: found.html, wordCount: found.wordCount, fetchedAt: services.clock.now)
      try await session.commit(adding: ArticleTable.size(of: article)) {
        try $0.articles.save(
          article, pictures: pictures, for: download.source.name, madeFrom: download.madeFrom)
      }
    }
  }
}
