import SyncCache
import SyncCore
import SyncHTTP

/// The rankings, stories, comments and profiles of Hacker News.
package struct HackerNewsSource: StreamingSource {
  package static let traits = SourceTraits(
    type: "hackernews",
    keys: ["lists", "page_size", "pages", "threads", "max_comments", "users", "live", "base_url"],
    every: .minutes(5),
    connections: 64)

  private let settings: HackerNewsSettings
  private let api: HackerNewsAPI

  package init(_ config: ConfigValue) throws {
    settings = try HackerNewsSettings(config)
    api = HackerNewsAPI(base: settings.base)
  }

  package var lists: [ListDefinition] { settings.lists }

  package func cost(every: Duration) -> String? { settings.costOfThreads(every: every) }

  package var streams: [LiveStream] { settings.isLive ? api.streams(for: settings.rankings) : [] }

  /// The cursor is the rest of the ranking as it stood at the refresh, so later pages neither
  /// repeat nor skip.
  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    if request.list.key == HackerNewsSettings.usersKey {
      return try await users(through: fetcher).unlessUnchanged(since: request)
    }
    let earlier = State(request.state)
    let ranking = try await ranking(for: request, after: earlier, through: fetcher)
    let count = request.list.pageSize * request.pages
    let ids = Array(ranking.prefix(count))
    let idsWithThread = Set(ids.prefix(request.cursor == nil ? settings.threads : 0))
    let threads = idsWithThread.isEmpty ? [:] : try await fetcher.threadOutlines()
    let storedIDs: Set<String> =
      if case .announced = request.part { try await fetcher.storedIDs(among: ids) } else { [] }

    let results = try await fetcher.each(ids) { id -> Batch.Item? in
      if storedIDs.contains(id) { return .unconfirmed(id: id) }
      return try await loadItem(
        id, withThread: idsWithThread.contains(id), storedThread: threads[id],
        isPoll: earlier.polls.contains(id), through: fetcher)
    }
    var batch = try Self.batch(of: ids, results: results)
    batch.cursor = ranking.dropFirst(count).joined(separator: " ").nonEmpty
    batch.state = State.text(ranking: ranking, items: batch.items)
    return batch.unlessUnchanged(since: request)
  }

  package func loadEntry(
    id: String, withThread: Bool, through fetcher: any Fetcher
  ) async throws -> Draft? {
    try await loadItem(id, withThread: withThread, through: fetcher)?.draft
  }

  /// A name that is unknown reads `null`, and not 404.
  private func users(through fetcher: any Fetcher) async throws -> Batch {
    let ids = settings.userIDs
    let results = try await fetcher.each(ids) { id in
      try await loadItem(id, withThread: false, through: fetcher)
    }
    var batch = try Self.batch(of: ids, results: results)
    for case (let id, .success(.unconfirmed?)) in zip(ids, results) {
      let name = id.after(prefix: HackerNewsAPI.userPrefix) ?? id
      let problem = "is not known to Hacker News; check its spelling and its capitals"
      batch.warnings.append(Batch.Warning(subject: "the user \(name.quoted)", problem: problem))
    }
    return batch
  }

  private func ranking(
    for request: ListRequest, after earlier: State, through fetcher: any Fetcher
  ) async throws -> [String] {
    switch request.part {
    case .next(let cursor, _): return cursor.words
    case .announced(let order): return order
    case .top:
      let ranking = api.ranking(request.list.key)
      return try await fetcher.isUnchanged(ranking) ? earlier.ranking : fetcher.load(ranking)
    }
  }

  /// A few items that fail keep their stored copies. The list fails only when most of them do.
  private static func batch(of ids: [String], results: [Result<Batch.Item?, any Error>]) throws
    -> Batch
  {
    var batch = Batch(ids: ids, results: results)
    let haveMostFailed = results.count { $0.failure != nil } * 2 > ids.count
    if haveMostFailed, let problem = batch.problem { throw problem }
    batch.tolerateProblem()
    return batch
  }

  /// Nil for a story that is dead or deleted. `storedThread` is the outline of its comments.
  private func loadItem(
    _ id: String, withThread: Bool, storedThread: Int? = nil, isPoll: Bool = false,
    through fetcher: any Fetcher
  ) async throws -> Batch.Item? {
    if let name = id.after(prefix: HackerNewsAPI.userPrefix), HackerNewsAPI.isUserName(name) {
      let user = api.user(name)
      if try await fetcher.isUnchanged(user) { return .unchanged(id: id) }
      return try await fetcher.load(user).map(Batch.Item.confirmed) ?? .unconfirmed(id: id)
    }
    guard let number = Int(id), number > 0 else {
      throw Failure(.missing, "\(id.quoted) is neither an item's number nor user:NAME")
    }
    let resource = api.story(number)
    let hasParts = withThread || isPoll
    if !hasParts, try await fetcher.isUnchanged(resource) { return .unchanged(id: id) }
    guard let story = try await load(resource, id: number, through: fetcher) else {
      return .unconfirmed(id: id)
    }
    guard var draft = story.draft else { return nil }
    if !story.options.isEmpty {
      draft = try await PollLoader(api: api, fetcher: fetcher).adding(
        options: story.options, to: draft)
    }
    let loader = ThreadLoader(api: api, limit: settings.commentLimit, fetcher: fetcher)
    if withThread, loader.outline(of: story) != storedThread {
      draft.thread = try await loader.thread(of: story)
    }
    return .confirmed(draft)
  }

  private func load(
    _ story: Resource<HackerNewsStory?>, id: Int, through fetcher: any Fetcher
  ) async throws -> HackerNewsStory? {
    do {
      return try await fetcher.load(story)
    } catch let failure as Failure {
      throw failure.prefixed("item \(id)")
    }
  }
}

extension HackerNewsSource {
  /// What a refresh needs of the replies that turn out unchanged.
  private struct State {
    let ranking: [String]
    /// Their votes change while their own replies do not.
    let polls: [String]

    init(_ text: String?) {
      let (firstLine, secondLine) = (text ?? "").cut(at: "\n")
      ranking = firstLine.words
      polls = secondLine?.words ?? []
    }

    static func text(ranking: [String], items: [Batch.Item]) -> String {
      let polls = items.filter { $0.draft?.entry.kind == .poll }.map(\.id)
      return [ranking, polls].map { $0.joined(separator: " ") }.joined(separator: "\n")
    }
  }
}
