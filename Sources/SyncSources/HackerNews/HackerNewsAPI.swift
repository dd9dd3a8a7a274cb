import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP

/// The endpoints of the Hacker News API.
struct HackerNewsAPI: Sendable {
  let base: WebURL

  static func isUserName(_ name: String) -> Bool {
    1...64 ~= name.utf8.count
      && name.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: "-_") }
  }

  /// The ids in an array, which may have nulls for holes.
  static func ids(in json: JSON) -> [String]? {
    guard let elements = json.array?.filter({ !$0.isNull }) else { return nil }
    let ids = elements.compactMap(\.int).filter { $0 > 0 }
    return ids.count == elements.count ? ids.unique().map(String.init) : nil
  }

  func url(_ path: String) -> WebURL { base.appending("/\(path).json") }

  func ranking(_ name: String, fetcher: Fetcher) async throws -> [String] {
    try await fetcher.get(fetch("\(name)stories")) { reply in
      let json = try reply.json()
      guard let ids = Self.ids(in: json) else {
        throw Failure.invalidData("the ranking is \(json.isNull ? "null" : "not a list of ids")")
      }
      try Batch.check(count: ids.count)
      return ids
    }
  }

  func item(_ id: Int, role: Fetch.Role?, fetcher: Fetcher) async throws -> HackerNewsItem? {
    do {
      return try await fetcher.get(fetch("item/\(id)", role: role)) { reply in
        let json = try reply.json()
        guard json.isNull || json["id"].int == id else {
          throw Failure.invalidData("not the item that was asked for")
        }
        return json.isNull ? nil : HackerNewsItem(id: id, json: json)
      }
    } catch let failure as Failure {
      throw failure.prefixed("item \(id)")
    }
  }

  func user(_ name: String, fetcher: Fetcher) async throws -> Entry? {
    try await fetcher.get(fetch("user/\(name)")) { reply in
      let json = try reply.json()
      if json.isNull { return nil }
      guard json["id"].string != nil else {
        throw Failure.invalidData("not the profile of \(name)")
      }
      var entry = Entry(id: "user:" + name, kind: .user)
      (entry.title, entry.author, entry.score) = (name, name, json["karma"].int)
      entry.url = "https://news.ycombinator.com/user?id=" + name
      entry.publishedAt = json["created"].unixTime
      entry.html = json["about"].string?.nonEmpty
      entry.text = entry.html.flatMap(PlainText.from)
      return entry
    }
  }

  private func fetch(_ path: String, role: Fetch.Role? = .ordinary) -> Fetch {
    var fetch = Fetch(url(path))
    // Firebase sends an ETag only when it is asked to.
    if role != nil { fetch.headers.append("X-Firebase-ETag", "true") }
    (fetch.role, fetch.stopsWhenGone) = (role, false)
    return fetch
  }
}

/// An item as the API gives it. Nothing but the id is guaranteed.
struct HackerNewsItem: Sendable {
  let id: Int
  let json: JSON

  var kids: [Int] { json["kids"].array?.compactMap(\.int) ?? [] }
  private var isRemoved: Bool { json["dead"].bool == true || json["deleted"].bool == true }

  /// Nil if the item is removed, or is a comment or a poll's option.
  var story: Entry? {
    let type = json["type"].string
    guard !isRemoved, type != "comment", type != "pollopt" else { return nil }
    var entry = Entry(id: String(id), kind: type == "job" ? .job : type == "poll" ? .poll : .story)
    entry.title = json["title"].string.flatMap { Entities.decoded($0).trimmed.nonEmpty }
    entry.url = json["url"].string.flatMap(WebURL.link)
    entry.author = json["by"].string?.nonEmpty
    entry.html = json["text"].string?.nonEmpty
    entry.text = entry.html.flatMap(PlainText.from)
    entry.publishedAt = json["time"].unixTime
    entry.score = json["score"].int
    entry.commentCount = json["descendants"].int.flatMap { $0 < 0 ? nil : $0 }
    return entry
  }

  func comment(parent: Int, depth: Int) -> Comment {
    var comment = Comment(id: id, parentID: parent, depth: depth)
    comment.publishedAt = json["time"].unixTime
    comment.isRemoved = isRemoved || ["[dead]", "[flagged]"].contains(json["text"].string)
    guard !comment.isRemoved else { return comment }
    comment.author = json["by"].string?.nonEmpty
    comment.html = json["text"].string?.nonEmpty
    comment.text = comment.html.flatMap(PlainText.from)
    return comment
  }
}

extension JSON {
  fileprivate var unixTime: Date? {
    int.flatMap { 1..<100_000_000_000 ~= $0 ? Date(unixSeconds: $0) : nil }
  }
}

extension WebURL {
  /// An absolute link from content as it is written, if it is an http or https URL.
  static func link(_ text: String) -> String? {
    let text = text.trimmed
    guard let url = WebURL(text) else { return nil }
    return text.hasPrefix(url.isSecure ? "https://" : "http://") && !text.utf8.contains { $0 <= 32 }
      ? text : url.text
  }

  /// A link from content that may be relative to this URL.
  func link(_ reference: String) -> String? { Self.link(reference) ?? resolving(reference)?.text }
}
