import SyncCache
import SyncCore
import SyncHTTP

/// Videos, channels and playlists: through the Data API with a key, and through feeds and oEmbed without one.
package struct YouTubeSource: Source {
  package static let traits = SourceTraits(
    type: "youtube",
    keys: [
      "videos", "channels", "channels_file", "playlists", "page_size", "api_key",
      "statistics_every", "daily_quota",
      "free_304", "base_url", "site_url",
    ],
    // Google compresses only for a User-Agent that holds this word.
    agentComment: "gzip")

  package let lists: [ListPlan]
  package let quota: QuotaTerms?
  private let videoIDs: [String]
  private let playlistIDs: Set<String>
  private let api: YouTubeAPI?
  private let site: YouTubeSite

  package init(_ config: ConfigValue) throws {
    let base = try config["base_url"].url(default: "https://youtube.googleapis.com/youtube/v3")
    let quota = try Self.terms(config)
    do { api = try quota.key.map { try YouTubeAPI(base: base, key: $0) } } catch {
      throw config["api_key"].mistake("the key holds a line break or another control character")
    }
    self.quota = quota
    site = YouTubeSite(base: try config["site_url"].url(default: "https://www.youtube.com"))
    videoIDs = try config["videos"].links("a video", YouTubeLink.video).unique()
    let playlists = try config["playlists"].links("a playlist", YouTubeLink.playlist).unique()
    playlistIDs = Set(playlists)
    let channels = try
      (config["channels"].links("a channel", YouTubeLink.channel)
      + (config["channels_file"].file(ChannelFile.channels) ?? []))
      .unique { $0.hasPrefix("@") ? $0.lowercased() : $0 }

    let pageSize = try config["page_size"].int(in: 1...50) ?? 50
    let definition = "\(base.text) \(site.base.text) \(quota.key ?? "") \(pageSize)"
    func plan(_ key: String, thoroughCost: Int) -> ListPlan {
      ListPlan(
        key: key, definition: definition, home: base, pageSize: pageSize, cost: (1, thoroughCost))
    }
    let batches = (videoIDs.count + YouTubeAPI.batchSize - 1) / YouTubeAPI.batchSize
    let videos = ListPlan(
      key: "videos", title: "Videos", definition: "\(definition) \(videoIDs)", home: base,
      pageSize: pageSize,
      responseCount: api == nil ? videoIDs.count : 2 * batches, cost: (batches, batches))
    let uploads = channels.map { plan($0, thoroughCost: 3) }
    lists =
      (videoIDs.isEmpty ? [] : [videos]) + uploads + playlists.map { plan($0, thoroughCost: 2) }
      + (uploads.isEmpty ? [] : [.latest(of: uploads)])
  }

  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    let key = request.list.key
    guard let api else {
      if key == "videos" { return try await site.videos(videoIDs, fetcher: fetcher) }
      return try await site.feed(of: key, isPlaylist: playlistIDs.contains(key), fetcher: fetcher)
    }
    if key == "videos" {
      return Batch(
        try await api.videos(videoIDs, withStatistics: request.isThorough, fetcher: fetcher))
    }
    let loader = PlaylistLoader(api: api, request: request, fetcher: fetcher)
    return playlistIDs.contains(key)
      ? try await loader.playlist(key) : try await loader.uploads(of: key)
  }

  package func entry(id: String, withThread: Bool, fetcher: Fetcher) async throws -> Draft? {
    if let channel = id.after(prefix: "channel:"), YouTubeLink.isChannelID(channel) {
      guard let api else {
        throw Failure(.refused, "a channel's details need an API key (api_key)")
      }
      return try await api.channel(channel, fetcher: fetcher).map { Draft($0.entry) }
    }
    guard YouTubeLink.isVideoID(id) else {
      throw Failure(.missing, "\(id.quoted) is neither a video's id nor channel:UC…")
    }
    guard let api else { return try await site.video(id, fetcher: fetcher).map { Draft($0) } }
    return try await api.videos([id], withStatistics: true, fetcher: fetcher).first.map {
      Draft($0)
    }
  }

  private static func terms(_ config: ConfigValue) throws -> QuotaTerms {
    let isDeclined = config["api_key"].json.bool == false
    var key = isDeclined ? nil : try config["api_key"].secret()?.nonEmpty
    if !config["api_key"].isPresent,
      let ambient = config.context.environment["YOUTUBE_API_KEY"]?.trimmed.nonEmpty
    {
      key = ambient
      config.context.secrets.append(ambient)
    }
    return QuotaTerms(
      key: key, isKeyDeclined: isDeclined,
      dailyLimit: try config["daily_quota"].int(in: 1...1_000_000_000) ?? 10_000,
      isNotModifiedFree: try config["free_304"].bool() ?? false,
      thoroughEvery: try config["statistics_every"].duration() ?? .hours(12),
      // YouTube's developer policies, section III.E.4.
      retention: .days(30))
  }
}

extension ConfigValue {
  fileprivate func links(_ subject: String, _ read: (String) -> String?) throws -> [String] {
    try (elements() ?? []).map { value in
      let text = try value.string() ?? ""
      guard let id = read(text) else {
        throw value.mistake(YouTubeLink.complaint(text, expected: subject))
      }
      return id
    }
  }
}
