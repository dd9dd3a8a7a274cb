import Glibc
import SyncCore
import Synchronization

/// Made-up stories behind the interface of the Hacker News API.
package struct FakeHackerNews: Sendable {
  package var items: [Int: JSON] = [:]
  package var rankings = ["top": Array(1...120), "new": Array(101...220), "show": Array(201...240)]
  package var users: [String: JSON] = [:]
  /// The open event streams, by path.
  package private(set) var streams: [(path: String, peer: Peer)] = []

  private static let subjects = [
    "SQLite", "Swift", "Forth", "a 1979 terminal", "the tides", "plain text", "DNS",
  ]
  private static let patterns = [
    "What I learned from _", "A year with _", "Show HN: A debugger for _", "The hidden cost of _",
    "Notes on _",
  ]

  init() {
    let now = time(nil)
    for id in 1...240 {
      let title = Self.patterns[id % 5].replacing("_", with: Self.subjects[id % 7])
      items[id] = [
        "id": id, "type": "story", "title": title, "by": "user\(id * 37 % 100)",
        "score": 20 + 400 / id,
        "url": "https://example.com/\(id)", "time": now - (id * 7 % 11 + 1) * 3600,
        "descendants": id * 53 % 190,
      ]
    }
  }

  package mutating func change(_ id: Int, _ members: JSON) {
    items[id] = (items[id] ?? ["id": id]).merging(members)
  }

  /// Sends an event to those who listen on a path.
  package func push(
    _ path: String, event: String = "put", at location: String = "/", _ data: some JSONConvertible
  ) {
    let payload: JSON = ["path": location, "data": data]
    for stream in streams where stream.path == path {
      stream.peer.send("event: \(event)\ndata: \(payload.text)\n\n")
    }
  }

  static func answer(_ request: Request, at origin: Origin) -> Reply {
    let value = origin.hackerNews.withLock { $0.value(at: request.path) }
    guard request.headers["accept"] == "text/event-stream" else {
      let reply = Reply(
        value.text, headers: ["Content-Type": "application/json", "Cache-Control": "no-cache"])
      return request.headers["x-firebase-etag"] == "true"
        ? reply.conditional(on: request, quote: "") : reply
    }
    return Reply { peer in
      peer.send("event: put\ndata: \((["path": "/", "data": value] as JSON).text)\n\n")
      origin.hackerNews.withLock { $0.streams.append((request.path, peer)) }
      while !peer.waitForHangUp(milliseconds: 30_000) {
        peer.send("event: keep-alive\ndata: null\n\n")
      }
      origin.hackerNews.withLock { $0.streams.removeAll { $0.peer.socket == peer.socket } }
    }
  }

  private func value(at path: String) -> JSON {
    let name = String(path.dropFirst("/v0/".count).dropLast(".json".count))
    if let id = name.after(prefix: "item/") { return Int(id).flatMap { items[$0] } ?? .null }
    if let user = name.after(prefix: "user/") { return users[user] ?? .null }
    if name == "maxitem" { return items.keys.max().json }
    return name == "updates"
      ? ["items": [Int](), "profiles": [String]()]
      : rankings[String(name.dropLast("stories".count))].json
  }
}
