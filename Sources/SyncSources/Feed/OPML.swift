import SyncCore
import SyncHTML
import SyncHTTP

/// A feed reader's export.
struct OPML: RecordReader {
  struct Subscription {
    let title: String?
    let address: String
    /// Nil if the address is not an http or https URL.
    let url: WebURL?
  }

  static let rootNames: Set = ["opml"]

  private var subscriptions: [Subscription] = []

  /// The feeds in all folders, each once.
  static func subscriptions(in bytes: [UInt8]) throws -> [Subscription] {
    var reader = OPML()
    _ = try reader.read(bytes)
    guard !reader.subscriptions.isEmpty else { throw Failure(.usage, "no outline has an xmlUrl") }
    return reader.subscriptions.unique(by: \.address)
  }

  func begin(root: Element) throws {
    guard root.name == "opml" else {
      throw Failure(.usage, "not OPML: it starts with <\(root.name.shortened(to: 40))>")
    }
  }

  /// Outlines count wherever they are.
  func role(of name: String, in parent: Element) -> ElementRole { .record }

  mutating func add(_ outline: Element, within ancestors: [Element]) throws {
    guard outline.name == "outline", let address = outline["xmlUrl"] else { return }
    var url = WebURL(typed: address)
    url?.isConfigured = true
    // Some readers give a feed its address for a title.
    let secrets = url.map { $0.credentials + $0.randomParts } ?? []
    let title = (outline["title"] ?? outline["text"]).flatMap(PlainText.line(decoding:))
      .map { $0.contains("/") ? Secrets.scrub($0, of: secrets) : $0 }
    subscriptions.append(Subscription(title: title, address: url?.text ?? address, url: url))
  }
}
