import SyncCache
import SyncCore

/// Loads videos by id.
///
/// A reply's tag covers all of it. So batches are cut from the ids before anything is left out,
/// and the ever-moving counts are asked for apart.
struct VideoLoader: Sendable {
  let api: YouTubeAPI
  let fetcher: any Fetcher
  /// In a light refresh, the stored entries whose counts are carried over.
  var reusable: [String: Draft] = [:]

  /// The videos that exist, in the order of `ids`.
  func videos(_ ids: [String]) async throws -> [Draft] {
    let results = try await fetcher.each(YouTubeAPI.batches(of: ids)) { try await batch(of: $0) }
    return try results.flatMap { try $0.get() }
  }

  /// The counts come first: if they have moved, nothing else is asked for without its body.
  func areUnchanged(_ ids: [String], withCounts: Bool) async throws -> Bool {
    let batches = YouTubeAPI.batches(of: ids)
    if withCounts, try await !fetcher.areUnchanged(batches.map(api.counts)) { return false }
    return try await fetcher.areUnchanged(batches.map(api.details))
  }

  private func batch(of ids: [String]) async throws -> [Draft] {
    let details = try await fetcher.load(api.details(ofVideos: ids))
    let needsCounts = details.content.keys.contains { reusable[$0] == nil }
    let counts = needsCounts ? try await fetcher.load(api.counts(ofVideos: ids)) : nil
    return ids.compactMap { id in
      guard var video = details.content[id] else { return nil }
      // A channel's list may have found this out, and would write it again each time.
      video.isShort = video.isShort ?? reusable[id]?.entry.isShort
      if let counts, let fetched = counts.content[id] {
        video.counts = fetched
        return Draft(video.entry, fetchNumber: max(details.fetchNumber, counts.fetchNumber))
      }
      let stored = reusable[id]
      video.counts = Video.Counts(stored?.entry)
      return Draft(video.entry, fetchNumber: stored?.fetchNumber ?? details.fetchNumber)
    }
  }
}
