import SyncCache
import SyncCore
import SyncPresent

/// The addresses in a page. They are relative, and each carries the token.
struct Links {
  typealias Parameters = [(name: String, value: String?)]

  /// The whole of a very long list would keep the server busy.
  private static let firstEntries: Parameters = [("limit", "100")]

  let token: Token?

  var front: String { address("./") }
  var status: String { address("status") }
  var events: String { address("events") }

  func list(_ name: String, limit: Int? = nil, adding extra: Parameters = []) -> String {
    address("list", [("name", name), ("limit", limit.map(String.init))] + extra)
  }

  func entry(_ key: EntryKey, adding extra: Parameters = []) -> String {
    address("entry", [("source", key.source), ("id", key.id)] + extra)
  }

  func search(_ words: String, limit: Int, shown: Int) -> String {
    address("search", [("q", words), ("limit", String(limit)), ("shown", String(shown))])
  }

  func feed(_ name: String) -> String {
    address("feeds/\(name.percentEncoded).atom", Self.firstEntries)
  }
  func json(_ name: String) -> String {
    address("api/lists/" + name.percentEncoded, Self.firstEntries)
  }
  func image(_ url: String) -> String { address("api/image", [("url", url)]) }
  func body(_ url: String) -> String { address("api/body", [("url", url)]) }
  func asset(_ asset: Asset) -> String {
    address("assets/" + asset.rawValue, [("v", Asset.version)])
  }

  private func address(_ path: String, _ parameters: Parameters = []) -> String {
    let pairs = (parameters + [("token", token?.text)]).compactMap { name, value in
      value.map { "\(name)=\($0.percentEncoded)" }
    }
    return pairs.isEmpty ? path : path + "?" + pairs.joined(separator: "&")
  }
}
