import SyncCache
import SyncCore
import SyncHTML

/// Adds a poll's options, each an item of its own, to its `details`.
struct PollLoader {
  private static let mostOptions = 200

  let api: HackerNewsAPI
  let fetcher: any Fetcher

  /// Throws if any option fails, so that a stored poll stays whole.
  func adding(options ids: [Int], to poll: Draft) async throws -> Draft {
    let ids = Array(ids.unique().prefix(Self.mostOptions))
    let results = try await fetcher.each(ids) { id in
      try await fetcher.load(api.part(id, decode: Self.option))
    }
    let details: JSON = ["options": try results.compactMap { try $0.get() }]
    var entry = poll.entry
    entry.details = details.text
    return Draft(entry, fetchNumber: poll.fetchNumber)
  }

  private static func option(_ item: HackerNewsItem) -> JSON? {
    guard !item.isRemoved, let text = item.json["text"].string.flatMap(PlainText.from) else {
      return nil
    }
    return ["text": text, "score": item.json["score"].int]
  }
}
