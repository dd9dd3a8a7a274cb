import SyncCore
import SyncHTML
import SyncHTTP

/// Finds the columns of an entry in some items, by the names that APIs usually give them.
struct FieldGuess {
  private struct Value {
    let pointer: JSONPointer
    let json: JSON
  }

  private static let ids = ["id", "uuid", "guid", "uid"]
  /// What will do for an id.
  private static let distinctions = [
    "key", "slug", "path", "sha", "url", "link", "uri", "number", "code", "name", "title", "date",
    "time", "timestamp", "dt",
  ]
  private static let titles = [
    "title", "title/rendered", "headline", "subject", "subject/title", "full_name", "name",
    "name/common", "tag_name", "message", "summary",
  ]
  private static let urls = [
    "html_url", "web_url", "url", "link", "permalink", "href", "comments_url", "uri",
  ]
  private static let authors = [
    "author", "by", "username", "submitter_user", "creator", "user", "account", "owner",
  ].flatMap { person in
    ["", "/name", "/login", "/username", "/acct", "/display_name"].map { person + $0 }
  }
  private static let bodies = [
    "content_html", "body_html", "html", "content/rendered", "content", "body", "text", "selftext",
    "description", "summary", "help",
  ]
  private static let dates = [
    "published_at", "published", "date_published", "pub_date", "created_at", "created_utc",
    "creation_date", "created", "date_gmt", "date", "author/date", "timestamp", "time", "dt",
    "active_at", "updated_at", "updated",
  ]
  private static let images = ["image_url", "image", "thumbnail_url", "thumbnail", "cover_image"]
  private static let scores = [
    "stargazers_count", "score", "points", "votes", "likes", "like_count", "favourites_count",
  ]
  private static let commentCounts = [
    "comment_count", "comments_count", "num_comments", "replies_count", "reply_count", "comments",
    "descendants",
  ]
  /// Keys under which an item has what is its own.
  static let wrappers: Set = [
    "data", "node", "attributes", "properties", "fields", "snippet", "_source", "commit", "post",
    "record", "package", "current", "0",
  ]

  /// For each item, its strings and numbers by their `spelling`.
  private let items: [[String: Value]]
  /// The outer keys that end like `short_id`, in their order.
  private let namedLikeIDs: [JSONPointer]

  init(sample: [JSONSlice]) {
    let values = sample.map { item in
      JSONSurvey(item).places.map { Value(pointer: $0.pointer, json: $0.value.scalar) }
        .filter { $0.json.scalarText?.trimmed.nonEmpty != nil }
    }
    items = values.map { values in
      Dictionary(values.map { (Self.spelling(of: Self.ownSteps(of: $0.pointer)), $0) }) {
        first, _ in first
      }
    }
    namedLikeIDs = (values.first ?? []).map(\.pointer).filter { pointer in
      let steps = Self.ownSteps(of: pointer)
      return steps.count == 1
        && steps.allSatisfy { ["_id", "Id", "ID"].contains(where: $0.hasSuffix) }
    }
  }

  var idCandidates: [JSONPointer] {
    func pointers(_ names: [String]) -> [JSONPointer] {
      names.compactMap { items.first?[Self.spelling(of: [$0])]?.pointer }
    }
    // A branch has a commit, and stays the same branch with another.
    return (pointers(Self.ids) + namedLikeIDs + pointers(Self.distinctions)).unique()
      .filter { $0.steps.first != "commit" }
  }

  /// A config's `fields`, with some that are known already.
  func fields(besides known: JSON) -> JSON {
    let html = pointers(named: Self.bodies.filter { $0 != "text" }, fitting: Self.isHTML).prefix(1)
    let text = html.isEmpty ? pointers(named: Self.bodies) { $0.string != nil } : []
    let columns: KeyValuePairs<JSONFields.Column, [JSONPointer]> = [
      .title: pointers(named: Self.titles) { $0.string != nil },
      .url: pointers(named: Self.urls, fitting: Self.isLink),
      .author: pointers(named: Self.authors) { $0.string != nil },
      .text: Array(text.prefix(1)),
      .html: Array(html),
      .publishedAt: pointers(named: Self.dates) { LooseDate.parse($0) != nil },
      .imageURL: pointers(named: Self.images, fitting: Self.isLink),
      .score: pointers(named: Self.scores) { $0.scalarText.flatMap(Double.init) != nil },
      .commentCount: pointers(named: Self.commentCounts) { $0.int != nil },
    ]
    var members = known.compacted.members ?? []
    for (column, pointers) in columns {
      let texts = pointers.map(\.text)
      members.add(column.rawValue, texts.count > 1 ? texts.json : texts.first?.json)
    }
    return .object(members)
  }

  /// The first name that fits in any item; and as fallbacks, those for the items that lack it.
  private func pointers(named names: [String], fitting fits: (JSON) -> Bool) -> [JSONPointer] {
    var pointers: [JSONPointer] = []
    var lacking = items
    for name in names.map({ Self.spelling(of: $0.parts("/")) }) {
      guard let value = lacking.lazy.compactMap({ $0[name] }).first(where: { fits($0.json) })
      else { continue }
      pointers.append(value.pointer)
      lacking.removeAll { $0[name] != nil }
    }
    return pointers
  }

  private static func ownSteps(of pointer: JSONPointer) -> [String] {
    pointer.steps.dropLast().drop(while: wrappers.contains) + pointer.steps.suffix(1)
  }

  /// The same for `created_at` and `createdAt`.
  private static func spelling(of steps: [String]) -> String {
    steps.joined(separator: "/").lowercased().filter { $0 != "_" && $0 != "-" }
  }

  private static func isLink(_ json: JSON) -> Bool {
    guard let text = json.string else { return false }
    return text.hasPrefix("/") || WebURL.link(text) != nil
  }

  /// Markdown may hold tags too, but seldom starts with one.
  private static func isHTML(_ json: JSON) -> Bool {
    guard let text = json.string?.trimmed else { return false }
    return text.hasPrefix("<") && !text.hasPrefix("<!--") && PlainText.hasTags(text)
  }
}
