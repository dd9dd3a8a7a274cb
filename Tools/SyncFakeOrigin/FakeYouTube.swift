import FoundationEssentials
import SyncCore

/// Made-up videos behind the interface of the YouTube Data API, which has its tag in the body and not in a header.
package struct FakeYouTube: Sendable {
  package struct Video: Sendable {
    package var title: String
    package var views: Int
    package var liveStatus = "none"
    package var duration = "PT15M51S"
    package var publishedAt: String
    package var thumbnail: String?
    let channel: String
  }

  package static let key = "made-up-key-2718"

  package var videos: [String: Video] = [:]
  /// Newest first.
  package var playlists: [String: [String]] = [:]
  /// When some videos were put on their playlists. For the others, it is when they were published.
  package var additions: [String: Date] = [:]
  private var handles: [String: String] = [:]
  private var count = 0

  /// Returns the new ids, oldest first.
  @discardableResult
  package mutating func addVideos(_ added: Int, to channel: String = "") -> [String] {
    (0..<added).map { _ in
      count += 1
      let id = "v" + String(String(10_000_000_000 + count).dropFirst())
      videos[id] = Video(
        title: "Workshop diary, part \(count)", views: 1000 * count,
        publishedAt: Date(unixSeconds: 1_700_000_000 + count * 3600).timestamp, channel: channel)
      playlists["UU" + channel.dropFirst(2)]?.insert(id, at: 0)
      return id
    }
  }

  /// Uploads some videos of 45 seconds, and returns their ids, oldest first.
  @discardableResult
  package mutating func addBriefVideos(_ added: Int, to channel: String, asShorts: Bool) -> [String]
  {
    let ids = addVideos(added, to: channel)
    for id in ids {
      videos[id]?.duration = "PT45S"
      if asShorts { playlists["UUSH" + channel.dropFirst(2), default: []].insert(id, at: 0) }
    }
    return ids
  }

  /// Returns the channel's id.
  @discardableResult
  package mutating func addChannel(_ handle: String, uploads: Int) -> String {
    let id = "UC000000" + Checksum(handle).hex
    handles[id] = handle
    playlists["UU" + id.dropFirst(2)] = []
    addVideos(uploads, to: id)
    return id
  }

  package func uploads(of channel: String) -> [String] {
    playlists["UU" + channel.dropFirst(2)] ?? []
  }

  package static func error(_ status: Int, reason: String) -> Reply {
    let error: JSON = [
      "code": status, "message": "A made-up <b>error</b>.", "errors": [["reason": reason] as JSON],
    ]
    return Reply((["error": error] as JSON).text, status: status)
  }

  func answer(_ request: Request) -> Reply {
    guard let method = request.path.after(prefix: "/youtube/v3/") else {
      return Reply("Not Found", status: 404)
    }
    guard request.headers["x-goog-api-key"]?.hasPrefix(Self.key) == true else {
      return Self.error(400, reason: "keyInvalid")
    }
    let ids = request.query["id"]?.parts(",") ?? []
    var body: JSON
    switch method {
    case "videos" where ids.count <= 50:
      body = [
        "items": ids.compactMap { video($0, isCounting: request.query["part"] == "statistics") }
      ]
    case "channels":
      let name = request.query["forHandle"] ?? request.query["forUsername"].map { "@" + $0 }
      let handle = name?.replacing("%40", with: "@").lowercased()
      body = [
        "items": handles.filter { ids.contains($0.key) || $0.value.lowercased() == handle }.map(
          channel)
      ]
    case "playlistItems":
      guard let all = playlists[request.query["playlistId"] ?? ""] else {
        return Self.error(404, reason: "playlistNotFound")
      }
      let (start, size) = (
        request.query["pageToken"].flatMap { Int($0) } ?? 0,
        request.query["maxResults"].flatMap { Int($0) } ?? 5
      )
      body = [
        "items": all.dropFirst(start).prefix(size).map(playlistItem),
        "nextPageToken": start + size < all.count ? String(start + size) : nil,
      ]
    default: return Self.error(400, reason: "invalidFilters")
    }
    let tag = Checksum(body.bytes).hex
    return request.headers["if-none-match"] == tag
      ? Reply("", status: 304) : Reply(body.merging(["etag": tag]).text)
  }

  private func video(_ id: String, isCounting: Bool) -> JSON? {
    guard let video = videos[id] else { return nil }
    if isCounting {
      return [
        "id": id, "statistics": ["viewCount": String(video.views), "likeCount": "70"] as JSON,
      ]
    }
    var snippet: JSON = [
      "title": video.title, "channelId": video.channel, "channelTitle": "The Workshop",
      "liveBroadcastContent": video.liveStatus,
      "publishedAt": video.publishedAt,
    ]
    if let url = video.thumbnail {
      snippet = snippet.merging(["thumbnails": ["high": ["url": url] as JSON] as JSON])
    }
    return ["id": id, "snippet": snippet, "contentDetails": ["duration": video.duration] as JSON]
  }

  private func playlistItem(_ id: String) -> JSON {
    let addedAt = additions[id]?.timestamp ?? videos[id]?.publishedAt
    return [
      "snippet": ["title": videos[id]?.title ?? "Deleted video", "publishedAt": addedAt] as JSON,
      "contentDetails": ["videoId": id, "videoPublishedAt": videos[id]?.publishedAt] as JSON,
    ]
  }

  private func channel(id: String, handle: String) -> JSON {
    [
      "id": id, "snippet": ["title": "The Workshop", "customUrl": handle.lowercased()] as JSON,
      "statistics": ["subscriberCount": "1200", "videoCount": String(uploads(of: id).count)]
        as JSON,
    ]
  }
}
