import SyncCore
import SyncHTTP

/// A feed reader's export.
enum OPML {
  struct Subscription {
    let title: String?
    let address: String
    /// Nil if the address is not an http or https URL.
    let url: WebURL?
  }

  /// The feeds in all folders, each once.
  static func subscriptions(in bytes: [UInt8]) throws -> [Subscription] {
    let root = try MarkupParser.xml(bytes)
    guard root.name.equalsIgnoringCase("opml") else {
      throw Failure(.usage, "not OPML: it starts with <\(root.name)>")
    }
    let subscriptions = root.descendants("outline").compactMap(subscription(from:))
    guard !subscriptions.isEmpty else { throw Failure(.usage, "no outline has an xmlUrl") }
    return subscriptions.unique(by: \.address)
  }

  private static func subscription(from outline: Element) -> Subscription? {
    guard let address = outline["xmlUrl"] else { return nil }
    let url = WebURL(typed: address)
    let title = outline["title"] ?? outline["text"]
    return Subscription(
      title: title.flatMap(PlainText.line),
      address: url?.text ?? address,
      url: url
    )
  }
}
