import SyncCore

/// A gallery has each caption several times: in full, cut short, and again for its large view.
struct SeenCaptions {
  /// In characters. A credit is so short, and may rightly stand under each picture.
  private static let longestCredit = 60

  private var all: Set<String> = []
  private var ofLastFigure: Set<String> = []
  private var last = ""

  mutating func noteFigure() {
    ofLastFigure = []
    last = ""
  }

  /// Notes it too.
  mutating func isNew(_ caption: String) -> Bool {
    let start = caption.hasSuffix("...") ? caption.dropLast(3) : caption.dropLast()
    let isCutShort = (caption.hasSuffix("...") || caption.hasSuffix("…")) && last.hasPrefix(start)
    if isCutShort { return false }
    last = caption
    guard caption.count > Self.longestCredit else {
      return ofLastFigure.insert(caption).inserted
    }
    return all.insert(caption).inserted
  }
}
