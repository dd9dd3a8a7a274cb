import SyncCore
import SyncHTTP

/// JSON Feed, versions 1 and 1.1.
enum JSONFeed {
  static func read(_ bytes: [UInt8], base: WebURL) throws -> (title: String?, posts: [Post]) {
    let json: JSON
    do { json = try JSON(parsing: bytes) } catch { throw Failure.invalidData("not JSON: \(error)") }
    guard json["version"].string?.contains("jsonfeed") == true, let items = json["items"].array
    else {
      throw Failure.invalidData("JSON, but not a JSON Feed; for an API, use the type \"json\"")
    }
    try Batch.check(count: items.count)
    let author = author(of: json)
    return (
      text(json["title"]),
      items.filter { $0.members != nil }.map { post($0, base: base, feedAuthor: author) }
    )
  }

  private static func post(_ item: JSON, base: WebURL, feedAuthor: String?) -> Post {
    func link(_ json: JSON) -> String? { text(json).flatMap(base.link) }
    let attachments = item["attachments"].array ?? []
    var post = Post()
    post.id = text(item["id"])
    post.title = text(item["title"]).flatMap(PlainText.line)
    post.url = link(item["url"]) ?? link(item["external_url"])
    post.author = author(of: item) ?? feedAuthor
    post.html = text(item["content_html"])
    post.text = text(item["content_text"]) ?? (post.html == nil ? text(item["summary"]) : nil)
    post.publishedAt =
      LooseDate.parse(item["date_published"]) ?? LooseDate.parse(item["date_modified"])
    post.imageURL = link(item["image"]) ?? link(item["banner_image"])
    post.enclosures = attachments.compactMap { file in
      link(file["url"]).map { ($0, text(file["mime_type"]), file["size_in_bytes"].int) }
    }
    post.categories = item["tags"].array?.compactMap(text) ?? []
    post.duration = attachments.first?["duration_in_seconds"].int
    return post
  }

  private static func author(of json: JSON) -> String? {
    text((json["authors"].array?.first ?? json["author"])["name"])
  }

  private static func text(_ json: JSON) -> String? { json.scalarText?.trimmed.nonEmpty }
}
