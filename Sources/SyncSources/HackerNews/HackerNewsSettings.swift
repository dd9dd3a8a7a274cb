import SyncCore
import SyncHTTP

/// The config of a `hackernews` source, and the lists that follow from it.
struct HackerNewsSettings: Sendable {
  static let usersKey = "users"
  /// The API gives no more ids than this for a ranking.
  private static let longestRanking = 500
  /// Of a story on the front page.
  private static let usualCommentCount = 150
  private static let titles: KeyValuePairs = [
    "top": "Top stories",
    "new": "New stories",
    "best": "Best stories",
    "ask": "Ask HN",
    "show": "Show HN",
    "job": "Jobs",
  ]

  let base: WebURL
  let rankings: [String]
  /// How many stories at the top of each list get their comments.
  let threads: Int
  let commentLimit: Int
  let userIDs: [String]
  let isLive: Bool
  private let pageSize: Int
  private let pages: Int

  init(_ config: ConfigValue) throws {
    base = try config["base_url"].url(default: "https://hacker-news.firebaseio.com/v0")
    let names = try config["lists"].elements()?.compactMap { name in
      try name.choice(of: Self.titles.map(\.key))
    }
    rankings = names?.unique() ?? ["top", "new"]
    pageSize = try config["page_size"].int(in: 1...Self.longestRanking) ?? 30
    pages = try config["pages"].int(in: 1...Self.longestRanking) ?? 1
    threads = try config["threads"].int(in: 0...Self.longestRanking) ?? 0
    commentLimit = try config["max_comments"].int(in: 1...100_000) ?? 500
    userIDs = try (config["users"].elements() ?? []).map(Self.userID).unique()
    isLive = try config["live"].bool() ?? false
  }

  var lists: [ListDefinition] {
    rankings.map(list(ofRanking:)) + (userIDs.isEmpty ? [] : [listOfUsers])
  }

  /// Takes no story to be on two lists.
  func costOfThreads(every: Duration) -> String? {
    let threadCount = rankings.count * min(threads, pageSize * pages)
    guard threadCount > 0 else { return nil }
    let comments = min(Self.usualCommentCount, commentLimit)
    let requests = threadCount * comments
    let daily = Int(clamping: Double(requests) * (.days(1) / max(every, Draft.Thread.longestRest)))
    return """
      reading \(threadCount.counting("thread")) takes about \(requests.counting("request")) \
      (\(comments) comments each, \(commentLimit) at most); that is \(daily) a day, and more for \
      new comments
      """
  }

  private func list(ofRanking key: String) -> ListDefinition {
    ListDefinition(
      key: key,
      title: Self.titles.first { $0.key == key }?.value,
      signature: "\(base.text) \(pageSize) \(pages) \(threads) \(commentLimit)",
      requests: "\(base.text) \(key)",
      configuredURL: base,
      pageSize: pageSize,
      pages: pages)
  }

  private var listOfUsers: ListDefinition {
    ListDefinition(
      key: Self.usersKey,
      title: "Users",
      signature: "\(base.text) \(userIDs)",
      requests: "\(base.text) \(userIDs.sorted())",
      configuredURL: base)
  }

  private static func userID(_ value: ConfigValue) throws -> String {
    guard let name = try value.string(), HackerNewsAPI.isUserName(name) else {
      throw value.mistake("not a user name")
    }
    return HackerNewsAPI.userPrefix + name
  }
}
