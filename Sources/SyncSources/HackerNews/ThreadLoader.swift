import SyncCache
import SyncCore

/// Loads a story's comments level by level, so that a limit cuts the deepest replies first.
struct ThreadLoader {
  private struct Place {
    let id: Int
    let parent: Int
    let depth: Int
  }

  let api: HackerNewsAPI
  let limit: Int
  let fetcher: any Fetcher

  /// A new comment raises the story's count, and a vote may reorder its children.
  func outline(of story: HackerNewsStory) -> Int {
    var checksum = Checksum()
    checksum.add(limit)
    checksum.add(story.draft?.entry.commentCount)
    for kid in story.kids { checksum.add(kid) }
    return checksum.value
  }

  func thread(of story: HackerNewsStory) async throws -> Draft.Thread {
    var comments: [Int: HackerNewsComment] = [:]
    var seen: Set = [story.id]
    var level = story.kids.filter { seen.insert($0).inserted }
    var allowance = limit
    var isTruncated = false
    var hasHoles = false
    var isSettled = true
    while !level.isEmpty {
      let ids = Array(level.prefix(allowance))
      allowance -= ids.count
      let results = try await fetcher.each(ids) { try await fetcher.load(api.comment($0)) }
      let found = results.compactMap { $0.success ?? nil }
      if results.contains(where: { $0.failure != nil }) { hasHoles = true }
      // A very new comment reads `null`, which is no failure, but leaves the thread short too.
      if found.count < level.count { isTruncated = true }
      if found.count < ids.count || found.contains(where: \.isDelayed) { isSettled = false }
      for comment in found { comments[comment.id] = comment }
      level = found.flatMap(\.kids).filter { seen.insert($0).inserted }
    }
    // The origin's count may be ahead of its lists of replies.
    if comments.count < story.draft?.entry.commentCount ?? 0 { isTruncated = true }
    return Draft.Thread(
      comments: Self.displayOrder(of: comments, under: story), isTruncated: isTruncated,
      hasHoles: hasHoles, outline: isSettled ? outline(of: story) : nil)
  }

  private static func displayOrder(
    of comments: [Int: HackerNewsComment], under story: HackerNewsStory
  ) -> [Comment] {
    var unplaced = comments
    var ordered: [Comment] = []
    var stack = story.kids.reversed().map { Place(id: $0, parent: story.id, depth: 0) }
    while let place = stack.popLast() {
      guard let comment = unplaced.removeValue(forKey: place.id) else { continue }
      ordered.append(comment.placed(under: place.parent, depth: place.depth))
      stack += comment.kids.reversed().map {
        Place(id: $0, parent: place.id, depth: place.depth + 1)
      }
    }
    return ordered
  }
}
