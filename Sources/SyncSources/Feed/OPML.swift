import SyncCore
import SyncHTTP

/// A feed reader's export.
enum OPML {
  /// The feeds in all folders, each once.
  static func subscriptions(in bytes: [UInt8]) throws -> [(title: String?, url: WebURL)] {
    let root = try MarkupParser.xml(bytes)
    guard root.name.equalsIgnoringCase("opml") else { throw Failure(.usage, "not OPML: it starts with <\(root.name)>") }
    let subscriptions = try root.descendants("outline").compactMap { outline -> (title: String?, url: WebURL)? in
      guard let address = outline["xmlUrl"] else { return nil }
      let title = (outline["title"] ?? outline["text"]).flatMap(PlainText.line)
      guard let url = WebURL(typed: address) else {
        throw Failure(.usage, "the xmlUrl of \((title ?? "an outline").quoted) does not start with https:// or http://")
      }
      return (title, url)
    }
    guard !subscriptions.isEmpty else { throw Failure(.usage, "no outline has an xmlUrl") }
    return subscriptions.unique(by: \.url)
  }
}
