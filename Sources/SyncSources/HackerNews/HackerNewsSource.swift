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

  /// What has come of asking for an id.
  private struct Loaded: Sendable {
    /// Nil for a story that is dead or deleted.
    let item: Batch.Item?
    /// Set if the item is a draft of it.
    var story: HackerNewsStory?
  }

  private let settings: HackerNewsSettings
  private let api: HackerNewsAPI

  package init(_ config: ConfigValue) throws {
    settings = try HackerNewsSettings(config)
    api = HackerNewsAPI(base: settings.base, sharesItems: settings.rankings.count > 1)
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
    let storedIDs: Set<String> =
      if case .announced = request.part { try await fetcher.storedIDs(among: ids) } else { [] }

    let results = try await fetcher.each(ids) { id -> Loaded in
      if storedIDs.contains(id) { return Loaded(item: .unconfirmed(id: id)) }
      let hasParts = idsWithThread.contains(id) || earlier.polls.contains(id)
      return try await loadItem(id, hasParts: hasParts, through: fetcher)
    }
    var batch = try Self.batch(of: ids, results: results.map { $0.map(\.item) })
    let stories = results.prefix(idsWithThread.count).compactMap(\.success?.story)
    let update = try await ThreadUpdater(loader: threadLoader(fetcher))
      .update(stories, after: earlier.lastItem)
    batch.items = batch.items.map { item in
      guard var draft = item.draft, let thread = Int(draft.id).flatMap({ update.threads[$0] })
      else { return item }
      draft.thread = thread
      return .confirmed(draft)
    }

    var state = State(ranking: ranking, items: batch.items, lastItem: earlier.lastItem)
    // Only this has looked at all threads. If none has changed, the newest story shows how far the
    // site has come, at no request.
    if case .top = request.part, settings.threads > 0 {
      let newestStory = ranking.compactMap { Int($0) }.max()
      state.lastItem = update.lastItem ?? [newestStory, earlier.lastItem].compactMap(\.self).max()
    }
    batch.cursor = ranking.dropFirst(count).joined(separator: " ").nonEmpty
    batch.state = state.text
    return batch.unlessUnchanged(since: request)
  }

  package func loadEntry(
    id: String, withThread: Bool, through fetcher: any Fetcher
  ) async throws -> Draft? {
    let loaded = try await loadItem(id, hasParts: withThread, through: fetcher)
    var draft = loaded.item?.draft
    if withThread, let story = loaded.story {
      let loader = threadLoader(fetcher)
      draft?.thread = loader.thread(from: try await loader.walk(story))
    }
    return draft
  }

  private func threadLoader(_ fetcher: any Fetcher) -> ThreadLoader {
    ThreadLoader(api: api, limit: settings.commentLimit, fetcher: fetcher)
  }

  /// A name that is unknown reads `null`, and not 404.
  private func users(through fetcher: any Fetcher) async throws -> Batch {
    let ids = settings.userIDs
    let results = try await fetcher.each(ids) { id in
      try await loadItem(id, hasParts: false, through: fetcher).item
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

  /// Comments and a poll's options are parts, which change while their story's reply does not.
  private func loadItem(_ id: String, hasParts: Bool, through fetcher: any Fetcher) async throws
    -> Loaded
  {
    if let name = id.after(prefix: HackerNewsAPI.userPrefix), HackerNewsAPI.isUserName(name) {
      let user = api.user(name)
      if try await fetcher.isUnchanged(user) { return Loaded(item: .unchanged(id: id)) }
      let draft = try await fetcher.load(user)
      return Loaded(item: draft.map(Batch.Item.confirmed) ?? .unconfirmed(id: id))
    }
    guard let number = Int(id), number > 0 else {
      throw Failure(.missing, "\(id.quoted) is neither an item's number nor user:NAME")
    }
    let resource = api.story(number)
    if !hasParts, try await fetcher.isUnchanged(resource) {
      return Loaded(item: .unchanged(id: id))
    }
    guard let story = try await load(resource, id: number, through: fetcher) else {
      return Loaded(item: .unconfirmed(id: id))
    }
    guard var draft = story.draft else { return Loaded(item: nil) }
    if !story.options.isEmpty {
      draft = try await PollLoader(api: api, fetcher: fetcher).adding(
        options: story.options, to: draft)
    }
    return Loaded(item: .confirmed(draft), story: story)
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
  /// What a refresh needs of the one before it.
  private struct State {
    let ranking: [String]
    /// Their votes change while their own replies do not.
    let polls: [String]
    /// An item that was there when the threads were last found to be up to date.
    var lastItem: Int?

    init(_ text: String?) {
      var lines = (text ?? "").parts("\n")[...]
      ranking = lines.popFirst()?.words ?? []
      polls = lines.popFirst()?.words ?? []
      if let line = lines.popFirst(), let id = Int(line), id > 0 { lastItem = id }
    }

    init(ranking: [String], items: [Batch.Item], lastItem: Int?) {
      self.ranking = ranking
      polls = items.filter { $0.draft?.entry.kind == .poll }.map(\.id)
      self.lastItem = lastItem
    }

    var text: String {
      var lines = [ranking, polls].map { $0.joined(separator: " ") }
      if let lastItem { lines.append(String(lastItem)) }
      return lines.joined(separator: "\n")
    }
  }
}
