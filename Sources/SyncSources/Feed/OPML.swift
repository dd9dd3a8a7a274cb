import SyncCore
import SyncHTTP

/// A feed reader's export.
enum OPML {
  /// The feeds in all folders, each once. `url` is nil if the address is not an http or https URL.
  static func subscriptions(in bytes: [UInt8]) throws -> [(
    title: String?, address: String, url: WebURL?
  )] {
    let root = try MarkupParser.xml(bytes)
    guard root.name.equalsIgnoringCase("opml") else {
      throw Failure(.usage, "not OPML: it starts with <\(root.name)>")
    }
    let subscriptions = root.descendants("outline").compactMap { outline in
      outline["xmlUrl"].map { address in
        let url = WebURL(typed: address)
        return (
          title: (outline["title"] ?? outline["text"]).flatMap(PlainText.line),
          address: url?.text ?? address, url: url
        )
      }
    }
    guard !subscriptions.isEmpty else { throw Failure(.usage, "no outline has an xmlUrl") }
    return subscriptions.unique(by: \.address)
  }
}
