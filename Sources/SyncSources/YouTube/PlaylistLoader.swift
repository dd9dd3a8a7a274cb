import SyncCache
import SyncCore

/// Loads a playlist through the API.
///
/// A light refresh costs one unit a page. The page confirms the titles of the videos that are
/// stored, and only those that are new, renamed or live are looked up, so an upload disturbs no
/// other request's tag.
struct PlaylistLoader {
  let playlist: String
  /// That of its last batch.
  let state: String?
  let api: YouTubeAPI
  let fetcher: any Fetcher
  let request: ListRequest
  /// Those that the caller keeps off the list. Though not stored, they do not count as new.
  var unwantedIDs: Set<String> = []

  func isUnchanged() async throws -> Bool {
    guard let outline = storedOutline, request.isFull || outline.isSettled,
      try await walk.hasSamePages(as: outline)
    else { return false }
    guard request.isFull else { return true }
    return try await VideoLoader(api: api, fetcher: fetcher).areUnchanged(
      outline.videoIDs, withCounts: true)
  }

  func batch() async throws -> Batch {
    // A full refresh wants only the ids, so an unchanged page need not have been saved.
    if request.isFull, var outline = storedOutline, try await walk.hasSamePages(as: outline) {
      let drafts = try await videos(outline.videoIDs)
      let areAllSettled = outline.videoIDs.allSatisfy { drafts[$0]?.entry.isSettledVideo == true }
      outline.isSettled = outline.isSettled && areAllSettled
      return batch(of: drafts, as: outline)
    }
    let listing = try await walk.listing()
    let stored = request.isFull ? [:] : try await fetcher.storedEntries()
    var outline = PlaylistOutline(listing)
    let wantedIDs = outline.videoIDs.filter { !unwantedIDs.contains($0) }
    // A full refresh asks for all, so that its requests are the same each time.
    let drafts = try await videos(
      request.isFull ? outline.videoIDs : wantedIDs, confirmed: listing.confirmed(among: stored),
      stored: stored)
    let settled = listing.confirmed(among: drafts)
    outline.isSettled = wantedIDs.allSatisfy { settled[$0] != nil }
    var batch = batch(of: drafts, as: outline)
    batch.backlog = backlog(in: listing)
    return batch
  }

  /// Earlier releases read only the first page of a playlist.
  private func backlog(in listing: PlaylistWalk.Listing) -> [String] {
    guard request.list.isKeptWhole, let end = request.backlogEnd else { return [] }
    return listing.items.filter { $0.addedAt ?? .distantPast < end }.map(\.id)
  }

  private var storedOutline: PlaylistOutline? { PlaylistOutline(text: state) }

  private var walk: PlaylistWalk {
    PlaylistWalk(
      playlist: playlist, api: api, fetcher: fetcher, request: request, unwantedIDs: unwantedIDs)
  }

  /// Those that are `confirmed` need no looking up, and those that are `stored` no counts.
  private func videos(
    _ ids: [String], confirmed: [String: Draft] = [:], stored: [String: Draft] = [:]
  ) async throws -> [String: Draft] {
    let loader = VideoLoader(api: api, fetcher: fetcher, reusable: stored)
    let loaded = try await loader.videos(ids.filter { confirmed[$0] == nil })
    return confirmed.merging(loaded.map { ($0.id, $0) }) { _, new in new }
  }

  private func batch(of drafts: [String: Draft], as outline: PlaylistOutline) -> Batch {
    var batch = Batch(outline.videoIDs.compactMap { drafts[$0] }, cursor: outline.cursor)
    batch.state = outline.text
    return batch
  }
}
