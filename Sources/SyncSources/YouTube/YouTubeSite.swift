import SyncCache
import SyncCore
import SyncHTTP

/// What YouTube gives without a key: the latest 15 videos as Atom, and a video's title by oEmbed.
struct YouTubeSite: Sendable {
  let base: WebURL

  func feed(of id: String, isPlaylist: Bool, fetcher: Fetcher) async throws -> Batch {
    guard !id.hasPrefix("@") else {
      throw Failure(.refused, "a handle needs an API key; set api_key, or give the UC… id")
    }
    var fetch = Fetch(
      base.appending("/feeds/videos.xml", query: [(isPlaylist ? "playlist_id" : "channel_id", id)]))
    // These feeds can answer with errors for hours, and then work again.
    fetch.stopsWhenGone = false
    return try await fetcher.get(fetch) { reply in
      let root = try MarkupParser.xml(reply.body, charset: reply.charset)
      guard root.name == "feed" else { throw Failure.invalidData("not an Atom feed") }
      var batch = Batch(root.children("entry").compactMap(Self.video).map(\.entry))
      batch.title = root.first("title")?.text
      batch.attachments = isPlaylist ? [] : [Channel.entry(id: id, title: batch.title)]
      return batch
    }
  }

  func videos(_ ids: [String], fetcher: Fetcher) async throws -> Batch {
    let results = try await fetcher.each(ids) {
      try await video($0, fetcher: fetcher).map { Batch.Item.confirmed(Draft($0)) }
    }
    var batch = try Batch(ids: ids, results: results).unlessAllFailed()
    batch.problem = nil
    return batch
  }

  /// Nil for a video that is private, deleted or not to be embedded.
  func video(_ id: String, fetcher: Fetcher) async throws -> Entry? {
    var fetch = Fetch(
      base.appending("/oembed", query: [("url", Video.url(id)), ("format", "json")]))
    fetch.stopsWhenGone = false
    // oEmbed's own errors are plain text. A web page comes from something in between, such as a proxy.
    fetch.explain = { response in
      let isOwn =
        [400, 401, 403, 404].contains(response.status) && !response.body.contains(UInt8(ascii: "<"))
      return isOwn ? Failure(.missing, "no such video") : response.failure
    }
    do {
      return try await fetcher.get(fetch) { reply in
        let json = try reply.json()
        guard let title = json["title"].string else {
          throw Failure.invalidData("the oEmbed reply has no title")
        }
        let image = json["thumbnail_url"].string.flatMap(WebURL.link)
        return Video(
          id: id, title: title, channelTitle: json["author_name"].string, imageURL: image
        ).entry
      }
    } catch let failure as Failure where failure.kind == .missing {
      return nil
    }
  }

  private static func video(_ entry: Element) -> Video? {
    guard let id = entry.first("yt:videoId")?.text, YouTubeLink.isVideoID(id) else { return nil }
    func media(_ name: String) -> Element? { entry.descendants("media:" + name).first }
    return Video(
      id: id, title: entry.first("title")?.text, description: media("description")?.text,
      channelID: entry.first("yt:channelId")?.text,
      channelTitle: entry.first("author")?.first("name")?.text,
      publishedAt: entry.first("published", "updated")?.text.flatMap(LooseDate.parse),
      imageURL: media("thumbnail")?["url"].flatMap(WebURL.link),
      counts: Video.Counts(
        views: media("statistics")?["views"].flatMap { Int($0) },
        likes: media("starRating")?["count"].flatMap { Int($0) }))
  }
}
