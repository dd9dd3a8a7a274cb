import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP

/// An item as the API gives it. Nothing but the id is guaranteed.
struct HackerNewsItem {
  let id: Int
  let json: JSON

  /// Nil if the reply is `null`.
  init?(id: Int, reply: Reply) throws {
    self.id = id
    json = try reply.json()
    if json.isNull { return nil }
    guard json["id"].int == id else { throw Failure.invalidData("not the item that was asked for") }
  }

  var kids: [Int] { json["kids"].array?.compactMap(\.int) ?? [] }
  var isRemoved: Bool { json["dead"].bool == true || json["deleted"].bool == true }
}

/// An item that was asked for as a story, a job or a poll.
struct HackerNewsStory: Sendable {
  let id: Int
  let kids: [Int]
  /// The ids of a poll's options.
  let options: [Int]
  /// Nil if the item is removed, or is a comment or a poll's option.
  let draft: Draft?

  init(_ item: HackerNewsItem, fetchNumber: FetchNumber) {
    id = item.id
    kids = item.kids
    let entry = Entry(story: item)
    options = entry?.kind == .poll ? item.json["parts"].array?.compactMap(\.int) ?? [] : []
    draft = entry.map { Draft($0, fetchNumber: fetchNumber) }
  }

  var commentCount: Int { draft?.entry.commentCount ?? 0 }
}

/// A comment before it has its place in a thread.
struct HackerNewsComment: Sendable {
  private static let placeholders = ["[dead]", "[flagged]"]

  let id: Int
  let parent: Int?
  let kids: [Int]
  let isRemoved: Bool
  private let publishedAt: Date?
  private let author: String?
  private let html: String?
  private let text: String?

  init(_ item: HackerNewsItem) {
    let markup = item.json["text"].string?.nonEmpty
    id = item.id
    parent = item.json["parent"].int
    kids = item.kids
    isRemoved = item.isRemoved || markup.map(Self.placeholders.contains) == true
    publishedAt = item.json["time"].unixTime
    author = isRemoved ? nil : item.json["by"].string?.nonEmpty
    html = isRemoved ? nil : markup
    text = html.flatMap(PlainText.from)
  }

  private init(_ stored: Comment, kids: [Int]) {
    id = stored.id
    parent = stored.parentID
    self.kids = kids
    isRemoved = stored.isRemoved
    publishedAt = stored.publishedAt
    author = stored.author
    html = stored.html
    text = stored.text
  }

  /// By id, those of a thread that is in display order.
  static func all(in thread: [Comment]) -> [Int: HackerNewsComment] {
    let replies = Dictionary(grouping: thread, by: \.parentID)
    let comments = thread.map { ($0.id, Self($0, kids: replies[$0.id]?.map(\.id) ?? [])) }
    return Dictionary(comments) { first, _ in first }
  }

  /// Its author has had it held back for some minutes.
  var isDelayed: Bool { html == "[delayed]" }

  func placed(under parent: Int, depth: Int) -> Comment {
    var comment = Comment(id: id, parentID: parent, depth: depth)
    comment.isRemoved = isRemoved
    comment.publishedAt = publishedAt
    comment.author = author
    comment.html = html
    comment.text = text
    return comment
  }
}

extension Entry {
  fileprivate init?(story item: HackerNewsItem) {
    let json = item.json
    guard !item.isRemoved, let kind = Kind(hackerNewsType: json["type"].string) else { return nil }
    self.init(id: String(item.id), kind: kind)
    title = json["title"].string.flatMap { Entities.decoded($0).trimmed.nonEmpty }
    url = json["url"].string.flatMap(WebURL.link)
    author = json["by"].string?.nonEmpty
    html = json["text"].string?.nonEmpty
    text = html.flatMap(PlainText.from)
    publishedAt = json["time"].unixTime
    score = json["score"].int
    commentCount = json["descendants"].int.flatMap { $0 < 0 ? nil : $0 }
  }

  init(user name: String, profile json: JSON) {
    self.init(id: HackerNewsAPI.userPrefix + name, kind: .user)
    title = name
    url = "https://news.ycombinator.com/user?id=" + name
    author = name
    html = json["about"].string?.nonEmpty
    text = html.flatMap(PlainText.from)
    publishedAt = json["created"].unixTime
    score = json["karma"].int
  }
}

extension Entry.Kind {
  fileprivate init?(hackerNewsType type: String?) {
    switch type {
    case "comment", "pollopt": return nil
    case "job": self = .job
    case "poll": self = .poll
    default: self = .story
    }
  }
}

extension JSON {
  fileprivate var unixTime: Date? {
    let plausible = 1..<100_000_000_000
    guard let seconds = int, plausible.contains(seconds) else { return nil }
    return Date(unixSeconds: seconds)
  }
}
