import SyncCore
import SyncHTTP

/// The picture of a video or a channel in the Data API.
enum Thumbnail {
  /// `high` is the largest size that every video has.
  private static let preferredSizes = ["high", "medium", "standard", "maxres", "default"]

  static func url(in snippet: JSON) -> String? {
    for size in preferredSizes {
      let address = snippet["thumbnails"][size]["url"].string
      if let url = address.flatMap(WebURL.link) { return url }
    }
    return nil
  }
}
