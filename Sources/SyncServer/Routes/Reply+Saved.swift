import FoundationEssentials
import SyncCache
import SyncCore

extension Reply {
  private static let longestType = 200
  /// What a browser shows with no link to follow.
  private static let inertTypes: Set = [
    "application/json", "image/avif", "image/gif", "image/jpeg", "image/png", "image/webp",
    "text/plain",
  ]

  /// Bytes from another server, under the type that it gave them.
  init(saved: SavedResponse) {
    let type = saved.contentType.flatMap(Self.fitForHeader) ?? "application/octet-stream"
    self = Reply(type: type, body: Array(saved.body)).tagged
    // A saved page can set its own referrer policy, and its address here holds the token. Of
    // several types with commas between them, a browser takes the last.
    let essence = type.cut(at: ";").head.trimmed.asciiLowercased
    if !Self.inertTypes.contains(essence) || type.contains(",") {
      headers["Content-Disposition"] = "attachment"
    }
  }

  private static func fitForHeader(_ type: String) -> String? {
    let isPlain = !type.containsByte { !$0.isVisibleASCII && $0 != " " }
    return isPlain && type.utf8.count <= longestType ? type.nonEmpty : nil
  }
}
