import SyncCache
import SyncCore
import SyncHTTP

/// The calls of the YouTube Data API v3. Each costs one unit.
struct YouTubeAPI: Sendable {
  static let batchSize = 50

  private let base: WebURL
  private let key: Headers.Field

  /// The key travels in a header, so that it is in no URL.
  init(base: WebURL, key: String) throws {
    self.base = base
    self.key = try Headers.Field(validating: "X-Goog-Api-Key", key)
  }

  /// The videos that exist, in the order of `ids`.
  ///
  /// A reply's tag covers all of it, so batches are cut from `ids` before anything is left out, and the ever-moving
  /// counts are asked for apart. Without `withStatistics`, stored counts are carried over.
  func videos(_ ids: [String], withStatistics: Bool, fetcher: Fetcher) async throws -> [Entry] {
    let batches = stride(from: 0, to: ids.count, by: Self.batchSize).map {
      Array(ids[$0...].prefix(Self.batchSize))
    }
    let results = try await fetcher.each(batches) { batch -> [Entry] in
      let details = try await items("snippet,contentDetails", of: batch, fetcher: fetcher)
      let earlier = withStatistics ? [:] : try fetcher.earlier(batch)
      let needsCounts = details.keys.contains { earlier[$0] == nil }
      let counts = needsCounts ? try await items("statistics", of: batch, fetcher: fetcher) : [:]
      return batch.compactMap { id in
        details[id].map { item in
          var video = Video(id: id, item: item)
          video.counts =
            counts[id].map { Video.Counts(statistics: $0["statistics"]) }
            ?? Video.Counts(earlier[id])
          return video.entry
        }
      }
    }
    return try results.flatMap { try $0.get() }
  }

  /// Looks up an id or an `@handle`. The details are always asked for by id, so that the next request is conditional.
  func channel(_ name: String, fetcher: Fetcher) async throws -> Channel? {
    guard !name.hasPrefix("@") else {
      let found = try await call(
        "channels", [("part", "id"), ("forHandle", name)], fetcher: fetcher)["items"].array?
        .first
      guard let id = found?["id"].string, YouTubeLink.isChannelID(id) else { return nil }
      return try await channel(id, fetcher: fetcher)
    }
    let query = [("part", "snippet,contentDetails,statistics"), ("id", name)]
    return try await call("channels", query, fetcher: fetcher)["items"].array?.lazy.compactMap(
      Channel.init
    ).first
  }

  func playlistPage(_ playlist: String, token: String?, size: Int, fetcher: Fetcher) async throws
    -> JSON
  {
    let query = [
      ("part", "snippet,contentDetails"), ("playlistId", playlist), ("maxResults", String(size)),
    ]
    return try await call(
      "playlistItems", query + (token.map { [("pageToken", $0)] } ?? []), fetcher: fetcher)
  }

  private func items(_ part: String, of ids: [String], fetcher: Fetcher) async throws -> [String:
    JSON]
  {
    let reply = try await call(
      "videos", [("part", part), ("id", ids.joined(separator: ","))], fetcher: fetcher)
    return (reply["items"].array ?? []).reduce(into: [:]) { items, item in
      if let id = item["id"].string, ids.contains(id) { items[id] = item }
    }
  }

  private func call(_ method: String, _ query: [(String, String)], fetcher: Fetcher) async throws
    -> JSON
  {
    var fetch = Fetch(base.appending("/" + method, query: query))
    fetch.headers = Headers([key])
    (fetch.costsQuota, fetch.stopsWhenGone, fetch.explain) = (true, false, Self.failure)
    return try await fetcher.get(fetch) { reply in
      let json = try reply.json()
      // Only a search for a channel that finds none leaves `items` out.
      guard json["items"].array != nil || (method == "channels" && json["etag"].string != nil)
      else {
        throw Failure.invalidData("the reply to \(method) has no items")
      }
      // The API sends no ETag header, but honours the tag from the body.
      reply.etag =
        reply.etag
        ?? json["etag"].string.flatMap { try? Headers.Field(validating: "ETag", $0).value }
      return json
    }
  }

  /// The reason tells errors apart, not the status: spent quota and a disabled API are both 403.
  @Sendable private static func failure(_ response: Response) -> Failure {
    guard let error = try? JSON(parsing: response.body)["error"], !error.isNull else {
      return response.failure
    }
    let reasons = ((error["details"].array ?? []) + (error["errors"].array ?? [])).compactMap {
      $0["reason"].string
    }
    let isDaily = error["details"].array?.contains {
      $0["metadata"]["quota_unit"].string?.hasPrefix("1/d") == true
    }
    let message = error["message"].string.flatMap(PlainText.from)?.shortened(to: 300) ?? ""
    func has(_ known: String...) -> Bool { reasons.contains(where: known.contains) }

    if has("quotaExceeded", "dailyLimitExceeded") || isDaily == true {
      return Failure(.quotaSpent, "YouTube says that the daily quota is spent")
    }
    if has("API_KEY_INVALID", "keyInvalid", "keyExpired") {
      return Failure(.refused, "the API key is not valid; check api_key")
    }
    if has("playlistNotFound") {
      return Failure(.missing, "no such playlist, or it is private (playlistNotFound)")
    }
    let kind =
      has("rateLimitExceeded", "userRateLimitExceeded", "backendError")
      ? .unavailable : response.failure.kind
    let hint =
      response.status == 403 && kind == .refused
      ? "; check the key's restrictions, and that its project has the API enabled" : ""
    return Failure(
      kind, "HTTP \(response.status) \(reasons.first?.shortened(to: 60) ?? ""): \(message)\(hint)")
  }
}
