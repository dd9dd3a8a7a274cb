import SyncCore

/// Loads a channel's latest uploads without a key.
struct ChannelFeedLoader {
  let site: YouTubeSite
  let keepsShorts: Bool
  let fetcher: any Fetcher
  let request: ListRequest

  /// Nil if it is unchanged.
  func load() async throws -> Batch? {
    var known = try await KnownChannel(for: request, through: fetcher) { path in
      try await site.channelID(at: path, through: fetcher)
    }
    let feed = site.feed(ofChannel: known.id)
    if try await fetcher.isUnchanged(feed) { return nil }
    var batch = try await fetcher.load(feed)
    known.shorts.forgetAll(except: batch.items.map(\.id))
    if !keepsShorts { try await removeShorts(from: &batch, of: &known) }
    batch.state = known.state
    return batch
  }

  private func removeShorts(from batch: inout Batch, of known: inout KnownChannel) async throws {
    let playlist = site.videoIDs(inPlaylist: known.playlistOfShorts)
    do {
      // A feed gives no lengths, so every video is in doubt.
      try await known.shorts.sift(&batch, isInDoubt: { _ in true }) { _ in
        try await shorts(in: playlist)
      }
    } catch let failure as Failure where failure.kind != .cache {
      // These feeds can fail for hours, and the links tell most Shorts. So the list goes on, and the
      // others stay in doubt until the channel's feed next changes.
      try await known.shorts.sift(&batch, isInDoubt: { _ in false }) { _ in nil }
    }
  }

  /// Nil if the channel has no such playlist.
  private func shorts(in playlist: Resource<Set<String>>) async throws -> Set<String>? {
    do {
      return try await fetcher.load(playlist)
    } catch let failure as Failure where failure.kind == .refused || failure.kind == .invalidData {
      return nil
    }
  }
}
