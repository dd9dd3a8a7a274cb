import SyncCore

/// A file that comes with a post, such as a podcast's episode.
struct Enclosure {
  private static let imageExtensions = ["jpg", "jpeg", "png", "gif", "webp"]

  let url: String
  let mediaType: String?
  let byteCount: Int?

  var isImage: Bool {
    if let mediaType { return mediaType.lowercased().hasPrefix("image/") }
    let withoutQuery = url.cut(at: "?").head
    guard let fileExtension = withoutQuery.parts(".").last else { return false }
    return Self.imageExtensions.contains(fileExtension.lowercased())
  }

  /// As it appears in an entry's details.
  var details: JSON {
    let knownLength = byteCount.flatMap { $0 > 0 ? $0 : nil }
    let details: JSON = ["url": url, "type": mediaType, "length": knownLength]
    return details.compacted
  }
}
