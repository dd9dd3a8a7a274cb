import SyncCache
import SyncCore

/// Loads a story's comments level by level, so that a limit cuts the deepest replies first.
struct ThreadLoader {
  let api: HackerNewsAPI
  let limit: Int
  private(set) var hasFailures = false

  mutating func thread(of story: HackerNewsItem, fetcher: Fetcher) async throws -> CommentThread {
    var items: [Int: HackerNewsItem] = [:]
    var seen: Set = [story.id]
    var level = story.kids.filter { seen.insert($0).inserted }
    var (asked, isCut) = (0, false)
    while !level.isEmpty {
      let taken = Array(level.prefix(limit - asked))
      asked += taken.count
      isCut = isCut || taken.count < level.count
      // Comments are small and many: saving their responses would only push useful ones out.
      let results = try await fetcher.each(taken) { [api] in
        try await api.item($0, role: nil, fetcher: fetcher)
      }
      hasFailures = hasFailures || results.contains { $0.failure != nil }
      let found = results.compactMap { try? $0.get() }
      for item in found { items[item.id] = item }
      level = found.flatMap(\.kids).filter { seen.insert($0).inserted }
    }
    return CommentThread(
      comments: Self.displayOrder(story, items), isTruncated: isCut || hasFailures)
  }

  private static func displayOrder(_ story: HackerNewsItem, _ items: [Int: HackerNewsItem])
    -> [Comment]
  {
    var items = items
    var comments: [Comment] = []
    var pending = story.kids.reversed().map { (id: $0, parent: story.id, depth: 0) }
    while let next = pending.popLast() {
      guard let item = items.removeValue(forKey: next.id) else { continue }
      comments.append(item.comment(parent: next.parent, depth: next.depth))
      pending += item.kids.reversed().map { ($0, item.id, next.depth + 1) }
    }
    return comments
  }
}
