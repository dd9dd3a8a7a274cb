import SyncCore
import SyncHTTP

/// RSS 2.0, RSS 1.0 and Atom. Publishers mix their vocabularies, so one reader takes all three.
enum XMLFeed {
  static func read(_ root: Element, base: WebURL) throws -> (title: String?, posts: [Post]) {
    let isAtom = root.name == "feed"
    guard let channel = isAtom ? root : root.children("channel").first,
      isAtom || ["rss", "rdf:rdf"].contains(root.name.lowercased())
    else {
      throw Failure.invalidData(
        "not a feed: the document starts with <\(root.name.shortened(to: 40))>")
    }
    // RSS 1.0 has its items beside the channel.
    let items = isAtom ? root.children("entry") : channel.children("item") + root.children("item")
    try Batch.check(count: items.count)
    let base = isAtom ? root.base(within: base) : channel.base(within: root.base(within: base))
    let author = author(of: channel)
    return (
      title(of: channel, isAtom: isAtom),
      items.map { post($0, base: $0.base(within: base), author, isAtom) }
    )
  }

  private static func post(_ item: Element, base: WebURL, _ feedAuthor: String?, _ isAtom: Bool)
    -> Post
  {
    let media = [item] + item.children("media:group")
    let mediaFiles = media.flatMap { $0.children("media:content") }
    var post = Post()
    post.id = item.first("guid", "id")?.text ?? item["rdf:about"]
    post.title = title(of: item, isAtom: isAtom)
    post.url = link(of: item, base: base)
    post.author = author(of: item) ?? feedAuthor
    post.publishedAt =
      [
        "published", "pubDate", "issued", "dc:date", "dc:created", "updated", "modified",
        "dc:modified",
      ].lazy
      .compactMap { item.first($0)?.text.flatMap(LooseDate.parse) }.first
    if let content = item.first("content:encoded", "content", "description", "summary") {
      (post.text, post.html) = textOrHTML(
        content, isAtom: isAtom && content.name != "content:encoded")
    } else {
      post.text =
        media.lazy.compactMap { $0.first("media:description", "itunes:summary")?.text }.first
    }
    let files =
      item.children("enclosure") + item.children("link").filter { $0["rel"] == "enclosure" }
      + mediaFiles
    post.enclosures = files.compactMap { file in
      (file["url"] ?? file["href"]).flatMap(base.link).map {
        ($0, file["type"], (file["length"] ?? file["fileSize"]).flatMap { Int($0) })
      }
    }.unique(by: \.url)
    let images =
      (media + mediaFiles).flatMap { $0.children("media:thumbnail") }
      + mediaFiles.filter { $0["medium"] == "image" }
      + item.children("itunes:image")
    post.imageURL = images.lazy.compactMap { ($0["url"] ?? $0["href"]).flatMap(base.link) }.first
    post.commentCount = item.first("slash:comments", "thr:total")?.text.flatMap { Int($0) }
    post.categories = (item.children("category") + item.children("dc:subject")).compactMap {
      $0["term"] ?? $0.text
    }
    post.duration = item.first("itunes:duration")?.text.flatMap(seconds(inClockTime:))
    return post
  }

  /// Atom says whether a title is markup. RSS does not: there, only a closing tag tells `<b>x</b>` from `Vec<T>`.
  private static func title(of element: Element, isAtom: Bool) -> String? {
    guard let title = element.first("title", "dc:title"), let text = title.text else { return nil }
    let isMarkup = isAtom ? title["type"]?.hasSuffix("html") == true : text.contains("</")
    guard isAtom || isMarkup else { return PlainText.line(text) }
    return (isMarkup && title.children.isEmpty ? PlainText.from(html: text) : text)?.words.joined(
      separator: " ")
  }

  private static func link(of item: Element, base: WebURL) -> String? {
    let links = item.children("link").filter { ($0["rel"] ?? "alternate") == "alternate" }
    let preferred = links.filter { $0["type"]?.contains("html") != false } + links
    let link = preferred.lazy.compactMap {
      ($0["href"] ?? $0.text).flatMap($0.base(within: base).link)
    }.first
    let permalink = item.first("guid", "id").flatMap {
      $0["isPermaLink"]?.lowercased() == "false" ? nil : $0.text
    }
    return link ?? permalink.flatMap(WebURL.link)
  }

  private static func author(of element: Element) -> String? {
    guard let author = element.first("dc:creator", "author", "itunes:author"),
      let text = (author.first("name") ?? author).text
    else { return nil }
    // RSS writes "ann@example.com (Ann Lee)".
    let (address, name) = text.cut(at: "(")
    return PlainText.line(
      address.utf8.contains(UInt8(ascii: "@")) ? name?.cut(at: ")").head ?? text : text)
  }

  private static func textOrHTML(_ content: Element, isAtom: Bool) -> (text: String?, html: String?)
  {
    if !content.children.isEmpty {
      let wrapper = content["type"] == "xhtml" ? content.children("div").first : nil
      return (nil, (wrapper ?? content).innerHTML.trimmed.nonEmpty)
    }
    return isAtom && content["type"]?.contains("html") != true
      ? (content.text, nil) : (nil, content.text)
  }

  /// Reads `3723`, `62:03` or `1:02:03`.
  private static func seconds(inClockTime text: String) -> Int? {
    let parts = text.cut(at: ".").head.parts(":")
    let numbers = parts.compactMap { UInt32($0) }
    return numbers.count == parts.count && parts.count <= 3
      ? numbers.reduce(0) { $0 * 60 + Int($1) } : nil
  }
}

extension Element {
  fileprivate func base(within outer: WebURL) -> WebURL {
    self["xml:base"].flatMap(outer.resolving) ?? outer
  }
}
