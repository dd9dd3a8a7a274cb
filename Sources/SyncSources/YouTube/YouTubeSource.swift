import SyncCache
import SyncCore
import SyncHTTP

/// Videos, channels and playlists: through the Data API with a key, and through feeds and oEmbed
/// without one.
package struct YouTubeSource: SingleEntrySource {
  package static let traits = SourceTraits(
    type: "youtube",
    keys: [
      "videos", "channels", "channels_file", "playlists", "page_size", "pages", "shorts", "api_key",
      "statistics_every", "daily_quota", "free_304", "base_url", "site_url",
    ],
    // Google compresses only for a User-Agent that holds this word.
    agentComment: "gzip",
    // YouTube's developer policies, section III.E.4.
    retention: .days(30))

  let settings: YouTubeSettings
  /// Nil without a key.
  private let api: YouTubeAPI?
  private let site: YouTubeSite
  private let playlistIDs: Set<String>
  /// By the keys of the channels' lists.
  private let groups: [String: ChannelGroup]

  package init(_ config: ConfigValue) throws {
    let settings = try YouTubeSettings(config)
    self.settings = settings
    site = YouTubeSite(base: settings.siteBase)
    playlistIDs = Set(settings.playlistIDs)
    groups = settings.channelGroups
    do {
      api = try settings.quota.key.secret.map { try YouTubeAPI(base: settings.apiBase, key: $0) }
    } catch {
      throw config["api_key"].mistake("the key holds a line break or another control character")
    }
  }

  package var lists: [ListDefinition] { settings.lists }

  package var advice: [String] { settings.advice }

  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    let key = request.list.key
    if key == YouTubeSettings.videosKey { return try await videos(for: request, through: fetcher) }
    let keepsShorts = settings.keepsShorts
    switch (api, isPlaylist: playlistIDs.contains(key)) {
    case (let api?, isPlaylist: true):
      let loader = PlaylistLoader(
        playlist: key, state: request.state, api: api, fetcher: fetcher, request: request)
      return try await loader.isUnchanged() ? nil : loader.batch()
    case (let api?, isPlaylist: false):
      return try await ChannelLoader(
        api: api, site: site, group: groups[key], keepsShorts: keepsShorts, fetcher: fetcher,
        request: request
      ).load()
    case (nil, isPlaylist: true):
      let feed = site.feed(ofPlaylist: key)
      return try await fetcher.isUnchanged(feed) ? nil : fetcher.load(feed)
    case (nil, isPlaylist: false):
      return try await ChannelFeedLoader(
        site: site, keepsShorts: keepsShorts, fetcher: fetcher, request: request
      ).load()
    }
  }

  package func loadEntry(
    id: String, withThread: Bool, through fetcher: any Fetcher
  ) async throws -> Draft? {
    if let channel = id.after(prefix: "channel:"), YouTubeLink.isChannelID(channel) {
      guard let api else {
        throw Failure(.refused, "a channel's details need an API key (api_key)")
      }
      return try await fetcher.load(api.channels([channel])).content[channel].map {
        Draft($0.entry)
      }
    }
    guard YouTubeLink.isVideoID(id) else {
      throw Failure(.missing, "\(id.quoted) is neither a video's id nor channel:UC…")
    }
    guard let api else { return try await site.video(id, through: fetcher) }
    return try await VideoLoader(api: api, fetcher: fetcher).videos([id]).first
  }

  /// The config's `videos`.
  private func videos(for request: ListRequest, through fetcher: any Fetcher) async throws -> Batch?
  {
    let ids = settings.videoIDs
    guard let api else {
      return try await site.videos(ids, through: fetcher).unlessUnchanged(since: request)
    }
    var loader = VideoLoader(api: api, fetcher: fetcher)
    if try await loader.areUnchanged(ids, withCounts: request.isFull) { return nil }
    if !request.isFull { loader.reusable = try await fetcher.storedEntries() }
    return Batch(try await loader.videos(ids))
  }
}
