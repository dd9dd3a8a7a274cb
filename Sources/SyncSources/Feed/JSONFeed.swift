import SyncCore
import SyncHTML

/// JSON Feed, versions 1 and 1.1. Only `content_html` is HTML, so nothing else is decoded.
enum JSONFeed {
  /// The members of an object that are of use.
  private struct Fields {
    private static let keys = [
      "version", "items", "title", "home_page_url", "icon", "author", "authors", "id", "url",
      "external_url", "content_html", "content_text", "summary", "date_published", "date_modified",
      "image", "banner_image", "tags", "attachments", "name", "mime_type", "size_in_bytes",
      "duration_in_seconds", "next_url", "language", "avatar",
    ]

    private let members: JSONSlice.Members

    init(_ json: JSONSlice) {
      members = json.members(named: Self.keys)
    }

    subscript(key: String) -> JSONSlice { members[key] ?? .null }

    func text(_ key: String) -> String? { JSONFeed.text(self[key]) }

    /// The first elements of an array.
    func list(_ key: String) -> [JSONSlice] {
      self[key].elements.map { Array($0.prefix(Post.listLimit)) } ?? []
    }
  }

  static func read(_ bytes: [UInt8], base: LinkBase, into posts: PostList) throws -> Feed {
    let itemLimit = GrowthLimit.item(inDocumentOf: bytes.count)
    let feed = Fields(try parse(bytes))
    for key in ["version", "title", "home_page_url", "icon", "author", "authors", "next_url"] {
      try feed[key].checkDecodedSize(against: itemLimit)
    }
    guard isVersion(feed.text("version")) else { throw refusal(lacking: "its \"version\"") }
    guard let items = feed["items"].elements else { throw refusal(lacking: "an array \"items\"") }
    let head = FeedHead(
      title: feed.text("title").flatMap(PlainText.line(_:)),
      author: author(in: feed),
      siteURL: feed.text("home_page_url").flatMap(base.link).map(base.withoutSecrets),
      artworkURL: feed.text("icon").flatMap(base.link))
    var posts = posts
    for item in items where item.members != nil {
      try item.checkDecodedSize(against: itemLimit)
      var post = post(from: Fields(item), base: base)
      post.extras += try extensions(of: item)
      try posts.add(post, in: head)
    }
    return Feed(title: head.title, posts: posts, nextLink: feed.text("next_url"))
  }

  static func isFeed(_ json: JSONSlice) -> Bool {
    // An API may have a version and items too, so here a bare number will not do.
    json["version"].scalar.string?.contains("jsonfeed") == true
  }

  private static func parse(_ bytes: [UInt8]) throws -> JSONSlice {
    do {
      return try JSONSlice(bytes)
    } catch {
      throw Failure.notJSON(bytes, error)
    }
  }

  /// It should be a URL at jsonfeed.org, but some give only the number.
  private static func isVersion(_ text: String?) -> Bool {
    guard let text else { return false }
    return ["1", "1.0", "1.1"].contains(text) || ArraySlice(text.utf8).offset(of: "jsonfeed") != nil
  }

  private static func refusal(lacking part: String) -> Failure {
    .invalidData("JSON, but not a JSON Feed: it lacks \(part); for an API, use the type \"json\"")
  }

  private static func post(from item: Fields, base: LinkBase) -> Post {
    func link(_ key: String) -> String? { item.text(key).flatMap(base.link) }

    var post = Post(htmlBase: base)
    post.id = item.text("id")
    post.title = item.text("title").flatMap(PlainText.line(_:))
    post.url = link("url") ?? link("external_url")
    post.author = author(in: item)
    post.html = item.text("content_html")
    post.text = item.text("content_text")
    if post.html == nil, post.text == nil { post.text = item.text("summary") }
    post.publishedAt = LooseDate.parse(item["date_published"].scalar)
    if post.publishedAt == nil { post.publishedAt = LooseDate.parse(item["date_modified"].scalar) }
    post.imageURL = link("image") ?? link("banner_image")
    post.categories = item.list("tags").compactMap(text)

    let attachments = item.list("attachments").map(Fields.init)
    post.enclosures = attachments.compactMap { enclosure(from: $0, base: base) }
    post.duration = attachments.first.flatMap(duration)
    post.extras = extras(of: item, base: base)
    return post
  }

  /// The fields that no column is for, under their own names.
  private static func extras(of item: Fields, base: LinkBase) -> [JSON.Member] {
    var extras: [JSON.Member] = []
    for key in ["external_url", "banner_image"] {
      extras.add(key, item.text(key).flatMap(base.link)?.json)
    }
    for key in ["summary", "language"] { extras.add(key, item.text(key)?.json) }
    extras.add("date_modified", LooseDate.parse(item["date_modified"].scalar)?.json)
    let people = authors(in: item).map(Fields.init)
    guard people.contains(where: { $0.text("url") ?? $0.text("avatar") != nil }) else {
      return extras
    }
    let profiles = people.map { person -> JSON in
      let profile: JSON = [
        "name": person.text("name").map(name), "url": person.text("url").flatMap(base.link),
        "avatar": person.text("avatar").flatMap(base.link),
      ]
      return profile.compacted
    }
    return extras + [JSON.Member("authors", .array(profiles))]
  }

  /// A publisher's own fields start with an underscore.
  private static func extensions(of item: JSONSlice) throws -> [JSON.Member] {
    let members = item.members?.filter { $0.key.hasPrefix("_") } ?? []
    return try members.unique(by: \.key).compactMap { key, value in
      JSON(text: try value.text()).map { JSON.Member(key, $0) }
    }
  }

  private static func enclosure(from attachment: Fields, base: LinkBase) -> Enclosure? {
    guard let url = attachment.text("url").flatMap(base.link) else { return nil }
    var enclosure = Enclosure(
      url: url, mediaType: attachment.text("mime_type"),
      byteCount: attachment["size_in_bytes"].scalar.int)
    enclosure.title = attachment.text("title")
    enclosure.duration = duration(of: attachment)
    return enclosure
  }

  private static func duration(of attachment: Fields) -> Int? {
    attachment.text("duration_in_seconds")?.json.rounded
  }

  private static func author(in object: Fields) -> String? {
    let names = authors(in: object).compactMap { text($0["name"]) ?? text($0) }
    return names.compactMap(PlainText.line(_:)).map(name).unique().joined(separator: ", ").nonEmpty
  }

  /// Version 1 has only one.
  private static func authors(in object: Fields) -> [JSONSlice] {
    let listed = object.list("authors")
    return listed.isEmpty ? [object["author"]] : listed
  }

  private static func name(in text: String) -> String { AuthorName.withoutAddresses(text) ?? text }

  private static func text(_ json: JSONSlice) -> String? {
    json.scalar.scalarText?.trimmed.nonEmpty
  }
}
