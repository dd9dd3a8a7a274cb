import FoundationEssentials
import SyncCache
import SyncCore

/// Loads a channel and its uploads through the API.
struct ChannelLoader {
  private typealias Details = (channel: Channel, fetchNumber: FetchNumber)

  /// More Shorts than a list can have passed over.
  private static let mostPagesOfShorts = 100

  let api: YouTubeAPI
  let site: YouTubeSite
  /// Nil if its details are asked for alone.
  let group: ChannelGroup?
  let keepsShorts: Bool
  let fetcher: any Fetcher
  let request: ListRequest

  /// Nil if both are unchanged.
  func load() async throws -> Batch? {
    // Looking a name up brings the channel's details along.
    var found: Details?
    let known = try await KnownChannel(for: request, through: fetcher) { name in
      // The API cannot look up a `c/NAME`.
      guard let search = api.channel(named: name) else {
        return try await site.channelID(at: name, through: fetcher)
      }
      let answer = try await fetcher.load(search)
      found = answer.content.map { ($0, answer.fetchNumber) }
      return answer.content?.id
    }
    // The others of its group may have no ids yet.
    if let found, group != nil { return try await uploads(of: known, with: found) }
    let entryID = "channel:" + known.id
    // A light refresh follows a full one, which has looked the channel up.
    guard request.isFull else {
      if try await playlist(of: known).isUnchanged() { return nil }
      return try await uploads(of: known) { try await fetcher.storedEntries()[entryID]?.entry }
    }
    let call =
      try await group?.call(to: api, with: known.id, through: fetcher) ?? api.channels([known.id])
    guard try await fetcher.isUnchanged(call) else {
      return try await uploads(of: known, with: details(of: known, from: call))
    }
    if try await playlist(of: known).isUnchanged() { return nil }
    var batch = try await uploads(of: known) {
      try await details(of: known, from: call).channel.entry
    }
    batch.attachments = [.unchanged(id: entryID)]
    return batch
  }

  /// One that its group's reply lacks is asked for alone, since that reply may be hours old.
  private func details(of known: KnownChannel, from call: YouTubeAPI.Call<[String: Channel]>)
    async throws -> Details
  {
    for call in [call, api.channels([known.id])].unique(by: \.fetch.url.text) {
      let answer = try await fetcher.load(call)
      if let channel = answer.content[known.id] { return (channel, answer.fetchNumber) }
    }
    throw KnownChannel.failure(forUnknown: request.list.key)
  }

  private func uploads(of known: KnownChannel, with details: Details) async throws -> Batch {
    var known = known
    known.uploads = details.channel.uploads
    let entry = details.channel.entry
    var batch = try await uploads(of: known) { entry }
    batch.title = entry.title
    batch.attachments = [.confirmed(Draft(entry, fetchNumber: details.fetchNumber))]
    return batch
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
