import FoundationEssentials
import SyncCache
import SyncCore

/// Loads a channel and its uploads through the API.
struct ChannelLoader {
  /// More Shorts than a list can have passed over.
  private static let mostPagesOfShorts = 100

  let api: YouTubeAPI
  let site: YouTubeSite
  let keepsShorts: Bool
  let fetcher: any Fetcher
  let request: ListRequest

  /// Nil if both are unchanged.
  func load() async throws -> Batch? {
    var known = try await KnownChannel(for: request, through: fetcher, resolving: channelID)
    let details = api.channel(id: known.id)
    let entryID = "channel:" + known.id
    // A light refresh follows a full one, which has looked the channel up.
    guard request.isFull else {
      if try await playlist(of: known).isUnchanged() { return nil }
      return try await uploads(of: known) { try await fetcher.storedEntries()[entryID]?.entry }
    }
    if try await fetcher.isUnchanged(details) {
      if try await playlist(of: known).isUnchanged() { return nil }
      var batch = try await uploads(of: known) { try await fetcher.load(details).content?.entry }
      batch.attachments = [.unchanged(id: entryID)]
      return batch
    }
    guard let channel = try await fetcher.load(details).content else {
      throw KnownChannel.failure(forUnknown: request.list.key)
    }
    known.uploads = channel.uploads
    var batch = try await uploads(of: known) { channel.entry }
    batch.title = channel.entry.title
    batch.attachments = [.confirmed(Draft(channel.entry))]
    return batch
  }

  /// The API cannot look up a `c/NAME`.
  private func channelID(of name: String) async throws -> String? {
    guard let search = api.channelID(named: name) else {
      return try await site.channelID(at: name, through: fetcher)
    }
    return try await fetcher.load(search).content
  }

  private func playlist(of known: KnownChannel) -> PlaylistLoader {
    PlaylistLoader(
      playlist: known.uploads, state: known.playlistState, api: api, fetcher: fetcher,
      request: request,
      unwantedIDs: keepsShorts ? [] : known.shorts.knownShorts)
  }

  private func uploads(
    of known: KnownChannel, channel: () async throws -> Entry?
  ) async throws -> Batch {
    var known = known
    var batch: Batch
    do {
      batch = try await playlist(of: known).batch()
    } catch let failure as Failure where failure.kind == .missing {
      // A channel with no public video has no uploads playlist.
      let videoCount = try await channel().flatMap { JSON(text: $0.details) }?["video_count"].int
      guard videoCount == 0 else { throw failure }
      batch = Batch([])
    }
    if request.cursor == nil {
      known.shorts.forgetAll(except: PlaylistOutline(text: batch.state)?.videoIDs ?? [])
    }
    if !keepsShorts {
      let playlist = known.playlistOfShorts
      try await known.shorts.sift(&batch, isInDoubt: \.isShortEnoughForAShort) { videos in
        try await shorts(in: playlist, asOldAs: videos)
      }
    }
    known.playlistState = batch.state
    batch.state = known.state
    return batch
  }

  /// One page has the newest fifty, which is enough for any new upload. Nil without the playlist.
  private func shorts(in playlist: String, asOldAs videos: [Entry]) async throws -> Set<String>? {
    var found: Set<String> = []
    var token: String?
    for _ in 1...Self.mostPagesOfShorts {
      var call = api.page(ofPlaylist: playlist, token: token, size: YouTubeAPI.batchSize)
      call.isSaved = false
      let page: PlaylistPage
      do {
        page = try await fetcher.load(call).content
      } catch let failure as Failure
        where token == nil && [.missing, .refused].contains(failure.kind)
      {
        return nil
      }
      found.formUnion(page.items.map(\.id))
      let reached = page.items.last?.publishedAt ?? .distantPast
      let mayHoldMore = videos.contains { video in
        !found.contains(video.id) && video.publishedAt.map { $0 <= reached } == true
      }
      guard mayHoldMore, let next = page.nextToken, next != token else { break }
      token = next
    }
    return found
  }
}
