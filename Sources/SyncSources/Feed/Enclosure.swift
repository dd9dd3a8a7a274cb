import SyncCore

/// A file that comes with a post, such as a podcast's episode.
struct Enclosure {
  private static let imageExtensions = ["jpg", "jpeg", "png", "gif", "webp"]
  private static let playableExtensions = [
    "mp3", "m4a", "m4b", "aac", "ogg", "opus", "flac", "wav", "mp4", "m4v", "mov", "webm",
  ]
  private static let longestMediaType = 200

  let url: String
  let mediaType: String?
  let byteCount: Int?
  var title: String?
  var duration: Int?

  init(url: String, mediaType: String?, byteCount: Int?) {
    self.url = url
    self.mediaType = mediaType?.shortened(to: Self.longestMediaType)
    self.byteCount = byteCount
  }

  var isImage: Bool {
    mediaType == nil ? Self.imageExtensions.contains(fileExtension) : hasType("image/")
  }

  /// The type of an episode is often missing or wrong.
  var mayBePlayed: Bool {
    hasType("audio/") || hasType("video/") || Self.playableExtensions.contains(fileExtension)
  }

  /// As it appears in an entry's details.
  var details: JSON {
    let knownLength = byteCount.flatMap { $0 > 0 ? $0 : nil }
    var details = [JSON.Member("url", url.json)]
    details.add("type", mediaType?.json)
    details.add("length", knownLength?.json)
    details.add("title", title?.json)
    details.add("duration_seconds", duration?.json)
    return .object(details)
  }

  private func hasType(_ prefix: String) -> Bool {
    mediaType?.lowercased().hasPrefix(prefix) == true
  }

  private var fileExtension: String { url.cut(at: "?").head.parts(".").last?.lowercased() ?? "" }
}
