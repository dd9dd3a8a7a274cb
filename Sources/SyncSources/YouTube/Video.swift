import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP

/// A video from any of YouTube's interfaces, on its way to an entry.
struct Video {
  struct Counts {
    var views: Int?
    var likes: Int?
    var comments: Int?
  }

  let id: String
  var title: String?
  var description: String?
  var channelID: String?
  var channelTitle: String?
  var publishedAt: Date?
  var imageURL: String?
  var duration: Int?
  var liveStatus: String?
  var counts = Counts()

  var entry: Entry {
    var entry = Entry(id: id, kind: .video)
    (entry.title, entry.text, entry.author, entry.imageURL) = (
      title, description, channelTitle, imageURL
    )
    (entry.publishedAt, entry.score, entry.commentCount) = (
      publishedAt, counts.likes, counts.comments
    )
    entry.url = Self.url(id)
    let details: JSON = [
      "channel_id": channelID, "duration_seconds": duration, "view_count": counts.views,
      "live_status": liveStatus,
    ]
    entry.details = details.compacted.text
    return entry
  }

  static func url(_ id: String) -> String { "https://www.youtube.com/watch?v=" + id }

  /// Reads an ISO 8601 duration such as `PT15M51S` or `P3W3DT20H`. A live stream's `P0D` is unknown, not zero.
  static func seconds(inDuration text: String) -> Int? {
    let (days, time) = text.after(prefix: "P")?.cut(at: "T") ?? ("", nil)
    // Before the T, an M would mean months.
    guard !days.contains("M"), let duration = Duration(parsing: days + (time ?? "")),
      duration > .zero
    else {
      return nil
    }
    return duration.wholeSeconds
  }
}

extension Video {
  /// From a `videos` item with its snippet and content details.
  init(id: String, item: JSON) {
    let snippet = item["snippet"]
    self.init(
      id: id, title: snippet["title"].string?.nonEmpty,
      description: snippet["description"].string?.nonEmpty,
      channelID: snippet["channelId"].string,
      channelTitle: snippet["channelTitle"].string?.nonEmpty,
      publishedAt: LooseDate.parse(snippet["publishedAt"]), imageURL: snippet.thumbnail,
      duration: item["contentDetails"]["duration"].string.flatMap(Self.seconds(inDuration:)),
      liveStatus: snippet["liveBroadcastContent"].string)
  }
}

extension Video.Counts {
  init(statistics: JSON) {
    self.init(
      views: statistics["viewCount"].int, likes: statistics["likeCount"].int,
      comments: statistics["commentCount"].int)
  }

  init(_ entry: Entry?) {
    self.init(
      views: entry.flatMap { JSON(text: $0.details) }?["view_count"].int, likes: entry?.score,
      comments: entry?.commentCount)
  }
}

/// A `channels` item.
struct Channel {
  let id: String
  let uploads: String
  private(set) var entry: Entry

  init?(_ item: JSON) {
    guard let id = item["id"].string, YouTubeLink.isChannelID(id) else { return nil }
    let (snippet, statistics) = (item["snippet"], item["statistics"])
    self.id = id
    uploads =
      item["contentDetails"]["relatedPlaylists"]["uploads"].string?.nonEmpty ?? "UU"
      + id.dropFirst(2)
    entry = Self.entry(id: id, title: snippet["title"].string?.nonEmpty)
    entry.text = snippet["description"].string?.nonEmpty
    entry.publishedAt = LooseDate.parse(snippet["publishedAt"])
    entry.imageURL = snippet.thumbnail
    entry.score =
      statistics["hiddenSubscriberCount"].bool == true ? nil : statistics["subscriberCount"].int
    let details: JSON = [
      "handle": snippet["customUrl"].string, "video_count": statistics["videoCount"].int,
    ]
    entry.details = details.compacted.text
  }

  static func entry(id: String, title: String?) -> Entry {
    var entry = Entry(id: "channel:" + id, kind: .channel)
    (entry.title, entry.url) = (title, "https://www.youtube.com/channel/" + id)
    return entry
  }
}

extension JSON {
  /// `high` is the largest size that every video has.
  fileprivate var thumbnail: String? {
    ["high", "medium", "standard", "maxres", "default"].lazy
      .compactMap { self["thumbnails"][$0]["url"].string.flatMap(WebURL.link) }.first
  }
}
