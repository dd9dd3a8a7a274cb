import SyncCore
import SyncHTTP

/// JSON Feed, versions 1 and 1.1.
enum JSONFeed {
  static func read(_ bytes: [UInt8], base: WebURL) throws -> FeedDocument {
    let json = try parse(bytes)
    let isJSONFeed = json["version"].string?.contains("jsonfeed") == true
    guard isJSONFeed, let items = json["items"].array else {
      throw Failure.invalidData("JSON, but not a JSON Feed; for an API, use the type \"json\"")
    }
    try Batch.check(count: items.count)
    let feedAuthor = author(of: json)
    let objects = items.filter { $0.members != nil }
    let posts = objects.map { post(from: $0, base: base, feedAuthor: feedAuthor) }
    return FeedDocument(title: text(json["title"]), posts: posts)
  }

  private static func parse(_ bytes: [UInt8]) throws -> JSON {
    do {
      return try JSON(parsing: bytes)
    } catch {
      throw Failure.invalidData("not JSON: \(error)")
    }
  }

  private static func post(from item: JSON, base: WebURL, feedAuthor: String?) -> Post {
    func link(_ key: String) -> String? { text(item[key]).flatMap(base.link) }

    var post = Post()
    post.id = text(item["id"])
    post.title = text(item["title"]).flatMap(PlainText.line)
    post.url = link("url") ?? link("external_url")
    post.author = author(of: item) ?? feedAuthor
    post.html = text(item["content_html"])
    post.text = text(item["content_text"])
    if post.html == nil, post.text == nil { post.text = text(item["summary"]) }
    post.publishedAt = LooseDate.parse(item["date_published"])
    if post.publishedAt == nil { post.publishedAt = LooseDate.parse(item["date_modified"]) }
    post.imageURL = link("image") ?? link("banner_image")
    post.categories = item["tags"].array?.compactMap(text) ?? []

    let attachments = item["attachments"].array ?? []
    post.enclosures = attachments.compactMap { enclosure(from: $0, base: base) }
    post.duration = attachments.first?["duration_in_seconds"].int
    return post
  }

  private static func enclosure(from attachment: JSON, base: WebURL) -> Enclosure? {
    guard let url = text(attachment["url"]).flatMap(base.link) else { return nil }
    return Enclosure(
      url: url,
      mediaType: text(attachment["mime_type"]),
      byteCount: attachment["size_in_bytes"].int
    )
  }

  private static func author(of json: JSON) -> String? {
    let author = json["authors"].array?.first ?? json["author"]
    return text(author["name"])
  }

  private static func text(_ json: JSON) -> String? { json.scalarText?.trimmed.nonEmpty }
}
