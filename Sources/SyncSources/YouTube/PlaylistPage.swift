import FoundationEssentials
import SyncCache
import SyncCore

/// A reply to `playlistItems`.
struct PlaylistPage: Sendable {
  struct Item: Sendable {
    private static let removedTitles = ["Private video", "Deleted video"]

    let id: String
    let publishedAt: Date?
    /// To the playlist.
    let addedAt: Date?
    private let title: String?
    private let description: String?

    /// Nil for a private or deleted video, which keeps its place in a playlist but loses its date.
    init?(_ json: JSON) {
      let details = json["contentDetails"]
      let snippet = json["snippet"]
      guard let id = details["videoId"].string ?? snippet["resourceId"]["videoId"].string,
        YouTubeLink.isVideoID(id)
      else { return nil }
      self.id = id
      publishedAt = LooseDate.parse(details["videoPublishedAt"])
      addedAt = LooseDate.parse(snippet["publishedAt"])
      title = snippet["title"].string
      description = snippet["description"].string?.nonEmpty
      let hasRemovedTitle = title.map(Self.removedTitles.contains) == true
      if details["videoPublishedAt"].isNull, hasRemovedTitle { return nil }
    }

    /// Whether a stored video needs no looking up. One that is live or upcoming always does.
    func confirms(_ entry: Entry) -> Bool {
      entry.isSettledVideo && entry.title == title && entry.text == description
    }
  }

  let items: [Item]
  let nextToken: String?

  init(_ json: JSON) {
    items = json["items"].array?.compactMap(Item.init) ?? []
    nextToken = json["nextPageToken"].string?.nonEmpty
  }
}

extension Entry {
  /// Neither live nor upcoming.
  var isSettledVideo: Bool { JSON(text: details)?["live_status"].string == "none" }
}
