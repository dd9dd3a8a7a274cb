import SyncCore
import SyncHTTP

/// The config of a `youtube` source, and the lists that follow from it.
struct YouTubeSettings: Sendable {
  static let videosKey = "videos"

  let apiBase: WebURL
  let siteBase: WebURL
  let quota: QuotaTerms
  let statisticsEvery: Duration
  let videoIDs: [String]
  let playlistIDs: [String]
  /// Ids and handles.
  private let channels: [String]
  private let pageSize: Int

  init(_ config: ConfigValue) throws {
    apiBase = try config["base_url"].url(default: "https://youtube.googleapis.com/youtube/v3")
    siteBase = try config["site_url"].url(default: "https://www.youtube.com")
    quota = QuotaTerms(
      key: try Self.key(in: config),
      dailyLimit: try config["daily_quota"].int(in: 1...1_000_000_000) ?? 10_000,
      isNotModifiedFree: try config["free_304"].bool() ?? false)
    statisticsEvery = try config["statistics_every"].duration() ?? .hours(12)
    videoIDs = try config["videos"].links(to: "a video", YouTubeLink.video).unique()
    playlistIDs = try config["playlists"].links(to: "a playlist", YouTubeLink.playlist).unique()
    let named = try config["channels"].links(to: "a channel", YouTubeLink.channel)
    let inFile = try config["channels_file"].file(ChannelFile.channels) ?? []
    channels = (named + inFile).unique { $0.hasPrefix("@") ? $0.lowercased() : $0 }
    pageSize = try config["page_size"].int(in: 1...YouTubeAPI.batchSize) ?? YouTubeAPI.batchSize
  }

  var lists: [ListDefinition] {
    let uploads = channels.map(list)
    var lists = videoIDs.isEmpty ? [] : [listOfVideos]
    lists += uploads + playlistIDs.map(list)
    if !uploads.isEmpty { lists.append(.latest(of: uploads)) }
    return lists
  }

  /// A light refresh asks for each batch of videos and each playlist's page. A full one adds the
  /// batch's counts; the details and the counts of a page's videos; and the channel itself.
  var cost: Pacing.Cost {
    Pacing.Cost(
      light: videoBatches + playlistIDs.count + channels.count,
      statistics: videoBatches + 2 * playlistIDs.count + 3 * channels.count)
  }

  private var videoBatches: Int {
    (videoIDs.count + YouTubeAPI.batchSize - 1) / YouTubeAPI.batchSize
  }

  private func list(_ key: String) -> ListDefinition {
    let signature = "\(apiBase.text) \(siteBase.text) \(quota.key.secret ?? "") \(pageSize)"
    return ListDefinition(
      key: key, signature: signature, configuredURL: apiBase, pageSize: pageSize)
  }

  private var listOfVideos: ListDefinition {
    var videos = list(Self.videosKey)
    videos.title = "Videos"
    videos.signature += " \(videoIDs)"
    videos.hasReplyPerEntry = quota.key.secret == nil
    return videos
  }

  private static func key(in config: ConfigValue) throws -> QuotaTerms.Key {
    let value = config["api_key"]
    if value.json.bool == false { return .declined }
    if value.isPresent { return try value.secret()?.nonEmpty.map(QuotaTerms.Key.given) ?? .absent }
    guard let ambient = config.context.environment["YOUTUBE_API_KEY"]?.trimmed.nonEmpty else {
      return .absent
    }
    config.context.secrets.append(ambient)
    return .given(ambient)
  }
}

extension ConfigValue {
  fileprivate func links(to subject: String, _ findID: (String) -> String?) throws -> [String] {
    try (elements() ?? []).map { value in
      let text = try value.string() ?? ""
      guard let id = findID(text) else {
        throw value.mistake(YouTubeLink.complaint(text, expected: subject))
      }
      return id
    }
  }
}
