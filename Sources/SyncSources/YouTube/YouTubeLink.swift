import SyncCore
import SyncHTTP

/// Finds the id in whatever people paste.
package enum YouTubeLink {
  package static func video(_ text: String) -> String? {
    let text = unpadded(text)
    guard let (url, path) = link(text) else { return isVideoID(text) ? text : nil }
    let isInPath =
      url.host.hasSuffix("youtu.be")
      ? 0 : ["shorts", "live", "embed", "v"].contains(path.first) ? 1 : nil
    // People append `?t=3` or `&t=3`, whichever the link does not call for.
    let id = (url.parameter("v") ?? isInPath.flatMap { path.dropFirst($0).first })?.cut(at: "?")
      .head.cut(at: "&").head
    // `/embed/videoseries` plays a playlist, and happens to have eleven letters.
    return id.flatMap { isVideoID($0) && $0 != "videoseries" ? $0 : nil }
  }

  /// A channel's id, or its handle with the `@`.
  package static func channel(_ text: String) -> String? {
    var candidate: String? = unpadded(text)
    if let (url, path) = link(text) {
      candidate =
        url.parameter("channel_id")
        ?? (path.first == "channel" ? path.dropFirst().first : path.first)
    }
    return candidate.flatMap { isChannelID($0) || isHandle($0) ? $0 : nil }
  }

  package static func playlist(_ text: String) -> String? {
    let id =
      link(text).map { $0.url.parameter("list") ?? $0.url.parameter("playlist_id") }
      ?? unpadded(text)
    return id.flatMap { isToken($0, length: 12...80) && !isChannelID($0) ? $0 : nil }
  }

  static func complaint(_ text: String, expected subject: String) -> String {
    let isLegacy = ["c", "user"].contains(link(text)?.path.first)
    let hint =
      isLegacy
      ? "; the API cannot look up /c/ and /user/ addresses, so use the channel's @handle" : ""
    return "\(text.quoted) is not the id or the link of \(subject)\(hint)"
  }

  /// Without the blanks, visible or not, and the spreadsheet's apostrophe that come along with a paste.
  static func unpadded(_ text: String) -> String {
    let isPadding = { (scalar: Unicode.Scalar) in
      scalar.properties.isWhitespace || [0x27, 0x200B, 0x200E, 0xFEFF].contains(scalar.value)
    }
    return String(
      String.UnicodeScalarView(
        text.unicodeScalars.drop(while: isPadding).reversed().drop(while: isPadding).reversed()))
  }

  static func isVideoID(_ text: String) -> Bool { isToken(text, length: 11...11) }
  static func isChannelID(_ text: String) -> Bool {
    text.hasPrefix("UC") && isToken(text, length: 24...24)
  }

  private static func isHandle(_ text: String) -> Bool {
    guard let name = text.after(prefix: "@"), 1...120 ~= name.utf8.count else { return false }
    return name.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: "-_.") || $0 > 127 }
  }

  private static func isToken(_ text: String, length: ClosedRange<Int>) -> Bool {
    length ~= text.utf8.count
      && text.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: "-_") }
  }

  private static func link(_ text: String) -> (url: WebURL, path: [String])? {
    let text = unpadded(text).replacing("&amp;", with: "&")
    guard text.utf8.contains(UInt8(ascii: "/")),
      let url = WebURL(text) ?? WebURL("https://" + (text.after(prefix: "//") ?? text)),
      ["youtube.com", "youtu.be", "youtube-nocookie.com"].contains(where: {
        ("." + url.host).hasSuffix("." + $0)
      })
    else { return nil }
    return (url, url.path.parts("/").filter { !$0.isEmpty }.map(WebURL.unescape))
  }
}
