import SyncCache
import SyncCore

/// Loads a story's comments level by level, so that a limit cuts the deepest replies first.
struct ThreadLoader {
  /// What a walk from a story through its replies has found.
  struct Walk: Sendable {
    let story: HackerNewsStory
    var comments: [Int: HackerNewsComment] = [:]
    /// The parent of each reply that has failed, or reads `null` as a very new one does.
    var parentsOfMissing: [Int] = []
    var hasHoles = false
    /// The limit has left some replies out.
    var isCut = false
    /// None of the comments was taken from the stored thread.
    var isWhole = true

    /// How many more comments the story counts than were found. It leaves out removed ones.
    var shortfall: Int {
      let found = comments.values.count { !$0.isRemoved } + parentsOfMissing.count
      return story.commentCount - found
    }
  }

  private struct Place {
    let id: Int
    let parent: Int
    let depth: Int

    static func all(of ids: [Int], under parent: Int, depth: Int) -> [Place] {
      ids.map { Place(id: $0, parent: parent, depth: depth) }
    }

    func ofReplies(_ ids: [Int]) -> [Place] { Self.all(of: ids, under: id, depth: depth + 1) }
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

  /// Asks for all comments but those that are `known`.
  func walk(_ story: HackerNewsStory, known: [Int: HackerNewsComment] = [:]) async throws -> Walk {
    var walk = Walk(story: story)
    var seen: Set = [story.id]
    func isNew(_ place: Place) -> Bool { seen.insert(place.id).inserted }

    var level = Place.all(of: story.kids, under: story.id, depth: 0).filter(isNew)
    var allowance = limit
    while !level.isEmpty {
      if level.count > allowance { walk.isCut = true }
      let wanted = level.prefix(allowance)
      allowance -= wanted.count
      let unknownIDs = wanted.map(\.id).filter { known[$0] == nil }
      let (fetched, hasHoles) = try await comments(unknownIDs)
      if hasHoles { walk.hasHoles = true }
      level = []
      for place in wanted {
        guard let comment = known[place.id] ?? fetched[place.id] else {
          walk.parentsOfMissing.append(place.parent)
          continue
        }
        walk.comments[place.id] = comment
        level += place.ofReplies(comment.kids).filter(isNew)
      }
    }
    return walk
  }

  /// By id, those that could be had, and whether any has failed. One that reads `null` has not.
  func comments(_ ids: [Int]) async throws -> (found: [Int: HackerNewsComment], hasHoles: Bool) {
    let results = try await fetcher.each(ids) { try await fetcher.load(api.comment($0)) }
    let found = results.compactMap { $0.success ?? nil }.map { ($0.id, $0) }
    return (Dictionary(found) { first, _ in first }, results.contains { $0.failure != nil })
  }

  func thread(from walk: Walk) -> Draft.Thread {
    let note = ThreadNote(walk, limit: limit)
    let outline = note.doubtfulIDs.isEmpty ? outline(of: walk.story) : nil
    // The origin's count may be ahead of its lists of replies.
    let isBehindCount = walk.comments.count < walk.story.commentCount
    return Draft.Thread(
      comments: Self.displayOrder(of: walk.comments, under: walk.story),
      isTruncated: walk.isCut || !walk.parentsOfMissing.isEmpty || isBehindCount,
      hasHoles: walk.hasHoles, wasReadWhole: walk.isWhole,
      state: Draft.Thread.State(outline: outline, note: note.text))
  }

  private static func displayOrder(
    of comments: [Int: HackerNewsComment], under story: HackerNewsStory
  ) -> [Comment] {
    var unplaced = comments
    var ordered: [Comment] = []
    var stack = Place.all(of: story.kids.reversed(), under: story.id, depth: 0)
    while let place = stack.popLast() {
      guard let comment = unplaced.removeValue(forKey: place.id) else { continue }
      ordered.append(comment.placed(under: place.parent, depth: place.depth))
      stack += place.ofReplies(comment.kids.reversed())
    }
    return ordered
  }
}
