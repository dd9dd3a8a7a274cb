import SyncCore

/// A gallery has each caption several times: in full, cut short, and again for its large view.
struct SeenCaptions {
  /// In bytes. A credit is so short, and may rightly stand under each picture.
  private static let longestCredit = 50

  private var all: Set<String> = []
  private var ofLastPicture: Set<String> = []
  private var last = ""

  mutating func notePicture() {
    ofLastPicture = []
    last = ""
  }

  /// Notes it too.
  mutating func isNew(_ caption: String) -> Bool {
    let start = caption.hasSuffix("...") ? caption.dropLast(3) : caption.dropLast()
    let isCutShort = (caption.hasSuffix("...") || caption.hasSuffix("…")) && last.hasPrefix(start)
    if isCutShort { return false }
    last = caption
    guard caption.utf8.count > Self.longestCredit else {
      return ofLastPicture.insert(caption).inserted
    }
    return all.insert(caption).inserted
  }
}
