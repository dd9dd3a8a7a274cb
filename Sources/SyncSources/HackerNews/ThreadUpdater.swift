import SyncCache
import SyncCore

/// Brings the threads of some stories up to date, without asking for the comments that are stored.
///
/// Ids grow by one, so new comments are among the site's items since the last refresh. A thread is
/// read whole if that takes fewer requests, or if they do not explain its count, as after a deletion.
struct ThreadUpdater {
  struct Update {
    /// By their stories' ids, those that have changed.
    var threads: [Int: Draft.Thread] = [:]
    /// The site's last item before they were read. Nil if that was not asked for, or not told.
    var lastItem: Int?
  }

  private typealias Comments = [Int: HackerNewsComment]

  /// A story whose thread has changed.
  private struct Change: Sendable {
    let story: HackerNewsStory
    /// Nil unless there is a stored thread to build on.
    let note: ThreadNote?

    var hasGrown: Bool { note.map { story.commentCount > $0.count } ?? false }
  }

  let loader: ThreadLoader

  private var fetcher: any Fetcher { loader.fetcher }

  /// The stored threads are taken to have all of their comments up to `earlierLastItem`.
  func update(_ stories: [HackerNewsStory], after earlierLastItem: Int?) async throws -> Update {
    let changes = try await changes(among: stories)
    guard !changes.isEmpty else { return Update() }
    let lastItem = try await lastItem()
    let newItems = try await items(after: earlierLastItem, upTo: lastItem, for: changes)
    let results = try await fetcher.each(changes) { change in
      if let walk = try await extend(change, by: newItems) { return walk }
      return try await loader.walk(change.story, known: newItems ?? [:])
    }
    var update = Update(lastItem: lastItem)
    for walk in try results.map({ try $0.get() }) {
      update.threads[walk.story.id] = loader.thread(from: walk)
    }
    return update
  }

  private func changes(among stories: [HackerNewsStory]) async throws -> [Change] {
    guard !stories.isEmpty else { return [] }
    let states = try await fetcher.threadStates()
    return stories.compactMap { story in
      let state = states[String(story.id)]
      guard state?.outline != loader.outline(of: story) else { return nil }
      return Change(story: story, note: ThreadNote(text: state?.note, limit: loader.limit))
    }
  }

  /// Nil if that fails. `each` lets only the cache's failures and a cancellation through.
  private func lastItem() async throws -> Int? {
    try await fetcher.each([loader.api.lastItem]) { try await fetcher.load($0) }.first?.success
  }

  /// Nil if some have failed, or if reading the grown threads whole takes no more requests.
  private func items(after earlier: Int?, upTo last: Int?, for changes: [Change]) async throws
    -> Comments?
  {
    let costOfWhole = changes.filter(\.hasGrown).reduce(0) { $0 + ($1.note?.length ?? 0) }
    guard let earlier, let last, earlier < last, last - earlier < costOfWhole else { return nil }
    let (found, hasHoles) = try await loader.comments(Array(earlier + 1...last))
    return hasHoles ? nil : found
  }

  /// Nil if the stored thread and the new items are not all of it.
  private func extend(_ change: Change, by newItems: Comments?) async throws -> ThreadLoader.Walk? {
    let story = change.story
    guard let note = change.note,
      story.commentCount == note.count || (change.hasGrown && newItems != nil),
      let stored = try await fetcher.storedComments(of: String(story.id))
    else { return nil }
    var known = HackerNewsComment.all(in: stored)
    // Only a parent says where its new reply goes.
    let parents = (newItems ?? [:]).values.filter { known[$0.id] == nil }.compactMap(\.parent)
    for id in parents + note.doubtfulIDs { known[id] = nil }
    known.merge(newItems ?? [:]) { _, new in new }

    var walk = try await loader.walk(story, known: known)
    walk.isWhole = false
    // A stored comment does not name the replies that were cut.
    if note.isCut { walk.isCut = true }
    // The last reading may have found a comment before the story counted it.
    let hasCountCaughtUp = note.shortfall < 0 && walk.shortfall == 0
    // The count of a thread that is cut also grows by replies to what is not stored.
    let hasGrownPastLimit = walk.isCut && walk.shortfall > note.shortfall
    let isExplained = walk.shortfall == note.shortfall || hasCountCaughtUp || hasGrownPastLimit
    return isExplained && !walk.hasHoles ? walk : nil
  }
}
