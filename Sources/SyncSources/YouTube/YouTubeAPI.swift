import SyncCache
import SyncCore
import SyncHTTP

/// The calls of the YouTube Data API v3. Each costs one unit.
struct YouTubeAPI: Sendable {
  /// A decoded reply.
  struct Answer<Content: Sendable>: Sendable {
    let content: Content
    let fetchNumber: FetchNumber
    fileprivate let tag: String?
  }

  typealias Call<Content: Sendable> = Resource<Answer<Content>>

  /// The most ids in one call, and the most items on one page.
  static let batchSize = 50

  private static let partsOfChannel = ("part", "snippet,contentDetails,statistics")

  private let base: WebURL
  private let key: Headers.Field

  /// The key travels in a header, so that it is in no URL.
  init(base: WebURL, key: String) throws {
    self.base = base
    self.key = try Headers.Field(validating: "X-Goog-Api-Key", key)
  }

  static func batches(of ids: [String]) -> [[String]] {
    stride(from: 0, to: ids.count, by: batchSize).map { Array(ids.dropFirst($0).prefix(batchSize)) }
  }

  /// By id. Private and deleted videos are left out.
  func details(ofVideos ids: [String]) -> Call<[String: Video]> {
    videos(ids, part: "snippet,contentDetails") { id, item in Video(id: id, item: item) }
  }

  func counts(ofVideos ids: [String]) -> Call<[String: Video.Counts]> {
    videos(ids, part: "statistics") { _, item in Video.Counts(statistics: item["statistics"]) }
  }

  /// Nil for a name that is neither `@handle` nor `user/NAME`.
  func channel(named name: String) -> Call<Channel?>? {
    let userName = name.after(prefix: "user/")
    guard userName != nil || name.hasPrefix("@") else { return nil }
    let filter = userName.map { ("forUsername", $0) } ?? ("forHandle", name)
    return call("channels", [Self.partsOfChannel, filter]) { json in
      json["items"].array?.compactMap(Channel.init).first
    }
  }

  /// By id. Those that are unknown are left out.
  func channels(_ ids: [String]) -> Call<[String: Channel]> {
    var query = [Self.partsOfChannel, ("id", ids.joined(separator: ","))]
    // The reference gives this call a default of 5.
    if ids.count > 1 { query.append(("maxResults", "\(Self.batchSize)")) }
    return call("channels", query) { json in
      let channels = json["items"].array?.compactMap(Channel.init) ?? []
      return Dictionary(channels.map { ($0.id, $0) }) { first, _ in first }
    }
  }

  func page(ofPlaylist id: String, token: String?, size: Int) -> Call<PlaylistPage> {
    var query = [("part", "snippet,contentDetails"), ("playlistId", id), ("maxResults", "\(size)")]
    if let token { query.append(("pageToken", token)) }
    return call("playlistItems", query) { PlaylistPage($0) }
  }

  private func videos<Part: Sendable>(
    _ ids: [String], part: String, read: @escaping @Sendable (_ id: String, _ item: JSON) -> Part
  ) -> Call<[String: Part]> {
    call("videos", [("part", part), ("id", ids.joined(separator: ","))]) { json in
      var parts: [String: Part] = [:]
      for item in json["items"].array ?? [] {
        if let id = item["id"].string, ids.contains(id) { parts[id] = read(id, item) }
      }
      return parts
    }
  }

  private func call<Content: Sendable>(
    _ method: String, _ query: [(String, String)], read: @escaping @Sendable (JSON) -> Content
  ) -> Call<Content> {
    var fetch = Fetch(base.appending("/" + method, query: query))
    fetch.headers = Headers([key])
    fetch.costsQuota = true
    fetch.explain = { YouTubeError($0)?.failure ?? $0.failure }
    var call = Call<Content>(fetch) { reply in
      let json = try reply.json()
      // Only a search for a channel that finds none leaves `items` out.
      let isListResponse = json["etag"].string != nil || json["pageInfo"].members != nil
      let isEmptySearch = method == "channels" && isListResponse
      guard json["items"].array != nil || isEmptySearch else {
        throw Failure.invalidData("the reply to \(method) has no items")
      }
      return Answer(content: read(json), fetchNumber: reply.fetchNumber, tag: Self.tag(in: json))
    }
    call.tag = { $0.tag }
    return call
  }

  /// The API sends no ETag header, but honours the tag from the body.
  private static func tag(in json: JSON) -> String? {
    guard let tag = json["etag"].string else { return nil }
    // A tag that cannot be sent back is as good as none.
    return try? Headers.Field(validating: "ETag", tag).value
  }
}
