import SyncCore
import SyncHTTP

/// The config of a `youtube` source, and the lists that follow from it.
struct YouTubeSettings: Sendable {
  /// It has the key of a source that names none.
  static let keyVariable = "YOUTUBE_API_KEY"

  static let videosKey = "videos"
  /// A playlist holds 5,000 videos at most.
  private static let mostPages = 100

  let apiBase: WebURL
  let siteBase: WebURL
  let quota: QuotaTerms
  let statisticsEvery: Duration
  let videoIDs: [String]
  let playlistIDs: [String]
  let keepsShorts: Bool
  /// Ids, and the paths of their pages.
  private let channels: [String]
  /// Those from `channels_file`, which count for `latest` as its channels do.
  private let subscribedPlaylistIDs: Set<String>
  private let pageSize: Int
  /// Nil keeps a page of each channel, and all of each playlist.
  private let givenPages: Int?
  private var pages: Int { givenPages ?? 1 }

  init(_ config: ConfigValue) throws {
    apiBase = try config["base_url"].url(default: "https://youtube.googleapis.com/youtube/v3")
    siteBase = try config["site_url"].url(default: "https://www.youtube.com")
    quota = QuotaTerms(
      key: try Self.key(in: config),
      dailyLimit: try config["daily_quota"].int(in: 1...1_000_000_000),
      usualLimit: 10_000,
      isNotModifiedFree: try config["free_304"].bool() ?? false)
    statisticsEvery = try config["statistics_every"].duration() ?? .hours(12)
    videoIDs = try config["videos"].links(to: "a video", YouTubeLink.video).unique()
    let playlists = try config["playlists"].links(to: "a playlist", YouTubeLink.playlist)
    let named = try config["channels"].links(to: "a channel", YouTubeLink.channel)
    let inFile = try config["channels_file"].file(ChannelFile.subscriptions) ?? .init()
    playlistIDs = (playlists + inFile.playlists).unique()
    subscribedPlaylistIDs = Set(inFile.playlists)
    channels = (named + inFile.channels).unique {
      YouTubeLink.isChannelID($0) ? $0 : $0.lowercased()
    }
    keepsShorts = try config["shorts"].bool() ?? true
    givenPages = try config["pages"].int(in: 1...Self.mostPages)
    pageSize = try config["page_size"].int(in: 1...YouTubeAPI.batchSize) ?? YouTubeAPI.batchSize
  }

  var lists: [ListDefinition] {
    let uploads = channels.map(list(ofChannel:))
    let playlists = playlistIDs.map(list(ofPlaylist:))
    let subscribed = uploads + playlists.filter { subscribedPlaylistIDs.contains($0.key) }
    var lists = videoIDs.isEmpty ? [] : [listOfVideos]
    lists += uploads + playlists
    if !subscribed.isEmpty { lists.append(.latest(of: subscribed)) }
    return lists
  }

  var advice: [String] {
    pages > 1 && quota.key.secret == nil ? [#""pages" needs an API key; a feed has 15 videos"#] : []
  }

  /// A light refresh asks for each batch of videos and each page of a playlist. A full one adds the
  /// batch's counts; the details and the counts of the pages' videos; and the details of the
  /// channels, fifty at a time.
  ///
  /// `lengths` are those of the `wholePlaylistIDs`, as far as they are known.
  func cost(lengths: [Int]) -> Pacing.Cost {
    let videoBatches = Self.batches(for: videoIDs.count)
    let pagedLists = playlistIDs.count + channels.count
    let furtherPages = lengths.reduce(0) { $0 + max(0, Self.batches(for: $1) - 1) }
    return Pacing.Cost(
      light: videoBatches + pagedLists * pages + furtherPages,
      statistics: videoBatches + pagedLists * 2 * Self.batches(for: pages * pageSize)
        + 2 * furtherPages + Self.batches(for: channels.count))
  }

  /// A reply serves for half of `statistics_every`, so that the next round asks anew.
  var channelGroups: [String: ChannelGroup] {
    quota.key.secret == nil ? [:] : ChannelGroup.all(of: channels, lifetime: statisticsEvery / 2)
  }

  var wholePlaylistIDs: [String] { playlistIDs.filter(isKeptWhole) }

  /// A playlist grows at its end.
  private func isKeptWhole(_ playlist: String) -> Bool {
    givenPages == nil && quota.key.secret != nil && !isOfUploads(playlist)
  }

  /// A subscription to one that starts with `UU` is to a channel's uploads, of which the newest come
  /// first.
  private func isOfUploads(_ playlist: String) -> Bool {
    playlist.hasPrefix("UU") && subscribedPlaylistIDs.contains(playlist)
  }

  private static func batches(for count: Int) -> Int {
    (count + YouTubeAPI.batchSize - 1) / YouTubeAPI.batchSize
  }

  private func list(_ key: String) -> ListDefinition {
    let signature = "\(apiBase.text) \(siteBase.text) \(quota.key.secret ?? "") \(pageSize)"
    return ListDefinition(
      key: key, signature: signature, requests: "\(apiBase.text) \(siteBase.text) \(key)",
      configuredURL: apiBase,
      firstURLs: quota.key.secret == nil ? [siteBase] : nil, pageSize: pageSize)
  }

  /// A setting that is left at its default adds nothing to the signature, so an older config keeps the
  /// one that it had.
  private func pagedList(_ key: String) -> ListDefinition {
    var playlist = list(key)
    guard pages > 1, quota.key.secret != nil else { return playlist }
    playlist.pages = pages
    playlist.signature += " \(pages) pages"
    return playlist
  }

  private func list(ofPlaylist key: String) -> ListDefinition {
    var playlist = pagedList(key)
    playlist.hasRhythm = isOfUploads(key)
    playlist.isKeptWhole = isKeptWhole(key)
    if playlist.isKeptWhole { playlist.pages = Self.mostPages }
    return playlist
  }

  private func list(ofChannel key: String) -> ListDefinition {
    var uploads = pagedList(key)
    uploads.hasRhythm = true
    uploads.keepsSourceState = true
    if !keepsShorts { uploads.signature += " no shorts" }
    return uploads
  }

  private var listOfVideos: ListDefinition {
    var videos = list(Self.videosKey)
    videos.title = "Videos"
    videos.signature += " \(videoIDs)"
    videos.requests += " \(videoIDs.sorted())"
    return videos
  }

  private static func key(in config: ConfigValue) throws -> QuotaTerms.Key {
    let value = config["api_key"]
    if value.json.bool == false { return .declined }
    if value.isPresent {
      return try value.publicKey()?.nonEmpty.map(QuotaTerms.Key.given) ?? .absent
    }
    guard let ambient = config.context.environment[keyVariable]?.trimmed.nonEmpty else {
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
