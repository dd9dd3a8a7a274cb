import SyncCache
import SyncCore
import SyncHTTP

/// The rankings, stories, comments and profiles of Hacker News.
package struct HackerNewsSource: Source {
  package static let traits = SourceTraits(
    type: "hackernews",
    keys: ["lists", "page_size", "pages", "threads", "max_comments", "users", "live", "base_url"],
    every: .minutes(5), connections: 64)
  private static let titles: KeyValuePairs = [
    "top": "Top stories", "new": "New stories", "best": "Best stories", "ask": "Ask HN",
    "show": "Show HN",
    "job": "Jobs",
  ]

  package let lists: [ListPlan]
  package let streams: [LiveStream]
  private let api: HackerNewsAPI
  private let threads: Int
  private let commentLimit: Int
  private let userIDs: [String]

  package init(_ config: ConfigValue) throws {
    let api = HackerNewsAPI(
      base: try config["base_url"].url(default: "https://hacker-news.firebaseio.com/v0"))
    let names = try config["lists"].elements()?.compactMap {
      try $0.choice(of: Self.titles.map(\.key))
    }
    let rankings = names?.unique() ?? ["top", "new"]
    let pageSize = try config["page_size"].int(in: 1...500) ?? 30
    let pages = try config["pages"].int(in: 1...500) ?? 1
    self.api = api
    threads = try config["threads"].int(in: 0...500) ?? 0
    commentLimit = try config["max_comments"].int(in: 1...100_000) ?? 500
    userIDs = try (config["users"].elements() ?? []).map { value in
      guard let name = try value.string(), HackerNewsAPI.isUserName(name) else {
        throw value.mistake("not a user name")
      }
      return "user:" + name
    }.unique()

    let definition = "\(api.base.text) \(pageSize) \(pages) \(threads) \(commentLimit)"
    let ranked = rankings.map { key in
      ListPlan(
        key: key, title: Self.titles.first { $0.key == key }?.value, definition: definition,
        home: api.base,
        pageSize: pageSize, pages: pages, responseCount: 1 + min(pageSize * pages, 500))
    }
    let users = ListPlan(
      key: "users", title: "Users", definition: "\(api.base.text) \(userIDs)", home: api.base,
      responseCount: userIDs.count)
    lists = ranked + (userIDs.isEmpty ? [] : [users])
    streams = try config["live"].bool() == true ? api.streams(for: rankings) : []
  }

  /// The cursor is the rest of the ranking as it stood at the refresh, so later pages neither repeat nor skip.
  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    guard request.list.key != "users" else {
      return try await batch(of: userIDs, threads: 0, fetcher: fetcher)
    }
    let count = request.list.pageSize * request.pages
    let ranking: [String]
    var known: Set<String> = []
    switch request.purpose {
    case .replace: ranking = try await api.ranking(request.list.key, fetcher: fetcher)
    case .append(let cursor): ranking = cursor.words
    case .reorder(let ids, _):
      ranking = ids
      known = Set(try fetcher.earlier(Array(ids.prefix(count))).keys)
    }
    var batch = try await batch(
      of: Array(ranking.prefix(count)), known: known, threads: request.cursor == nil ? threads : 0,
      fetcher: fetcher)
    batch.cursor = ranking.dropFirst(count).joined(separator: " ").nonEmpty
    return batch
  }

  package func entry(id: String, withThread: Bool, fetcher: Fetcher) async throws -> Draft? {
    guard case .confirmed(let draft) = try await item(id, withThread: withThread, fetcher: fetcher)
    else { return nil }
    return draft
  }

  private func batch(of ids: [String], known: Set<String> = [], threads: Int, fetcher: Fetcher)
    async throws -> Batch
  {
    let results = try await fetcher.each(Array(ids.enumerated())) { index, id in
      known.contains(id)
        ? .earlier(id: id) : try await item(id, withThread: index < threads, fetcher: fetcher)
    }
    var batch = Batch(ids: ids, results: results)
    if let problem = batch.problem, results.count(where: { $0.failure != nil }) * 2 > ids.count {
      throw problem
    }
    batch.problem = nil
    let unconfirmed = batch.items.compactMap { if case .earlier(let id) = $0 { id } else { nil } }
    if !ids.isEmpty, unconfirmed.count == ids.count, try fetcher.earlier(unconfirmed).isEmpty {
      throw Failure.invalidData("every item is null, such as \(ids[0])")
    }
    return batch
  }

  /// Nil for a story that is dead or deleted.
  private func item(_ id: String, withThread: Bool, fetcher: Fetcher) async throws -> Batch.Item? {
    if let name = id.after(prefix: "user:"), HackerNewsAPI.isUserName(name) {
      return try await api.user(name, fetcher: fetcher).map { .confirmed(Draft($0)) }
        ?? .earlier(id: id)
    }
    guard let number = Int(id), number > 0 else {
      throw Failure(.missing, "\(id.quoted) is neither an item's number nor user:NAME")
    }
    // A very new item reads `null` for a while.
    guard let item = try await api.item(number, role: .ordinary, fetcher: fetcher) else {
      return .earlier(id: id)
    }
    guard var draft = item.story.map({ Draft($0) }) else { return nil }
    if withThread {
      var loader = ThreadLoader(api: api, limit: commentLimit)
      draft.thread = try await loader.thread(of: item, fetcher: fetcher)
      draft.isThreadFaulty = loader.hasFailures
    }
    return .confirmed(draft)
  }
}
