import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP

/// What YouTube gives without a key: 15 videos as Atom, a video's title by oEmbed, and a channel's
/// id on its page.
struct YouTubeSite: Sendable {
  private static let notEmbeddable = Failure(.refused, "the video may not be embedded")

  let base: WebURL

  func feed(ofPlaylist id: String) -> Resource<Batch> {
    feed(parameter: "playlist_id", id: id) { _ in [] }
  }

  func feed(ofChannel id: String) -> Resource<Batch> {
    feed(parameter: "channel_id", id: id) { [Draft(Channel.entry(id: id, title: $0))] }
  }

  /// For a playlist that YouTube does not document, so the feed has to say that it is that one.
  func videoIDs(inPlaylist id: String) -> Resource<Set<String>> {
    var resource = Resource(feedFetch(parameter: "playlist_id", id: id)) { reply in
      var feed = VideoFeed(documentSize: reply.body.count, fetchNumber: reply.fetchNumber)
      let root = try feed.read(reply.body, charset: reply.charset)
      guard root.first("yt:playlistid")?.text == id else {
        throw Failure.invalidData("not the feed of the playlist")
      }
      return Set(feed.drafts.items.map(\.id))
    }
    resource.isSaved = false
    return resource
  }

  /// `path` is as in `@handle` or `user/NAME`. Nil if there is no such page.
  func channelID(at path: String, through fetcher: any Fetcher) async throws -> String? {
    do {
      return try await fetcher.load(ChannelPage.resource(at: path, on: base))
    } catch let failure as Failure where failure.kind == .missing {
      return nil
    }
  }

  /// A video that fails keeps its stored copy. The list fails only when all of them do.
  func videos(_ ids: [String], through fetcher: any Fetcher) async throws -> Batch {
    let results = try await fetcher.each(ids) { id -> Batch.Item? in
      if try await fetcher.isUnchanged(oEmbed(id)) { return .unchanged(id: id) }
      return try await video(id, through: fetcher).map(Batch.Item.confirmed)
    }
    var batch = Batch(ids: ids, results: results)
    try batch.checkAnySucceeded()
    batch.tolerateProblem()
    return batch
  }

  /// Nil for a video that is private or deleted.
  func video(_ id: String, through fetcher: any Fetcher) async throws -> Draft? {
    do {
      return try await fetcher.load(oEmbed(id))
    } catch let failure as Failure where failure.kind == .missing {
      return nil
    } catch let failure as Failure where failure == Self.notEmbeddable {
      // As the oldest fetch of all, it leaves alone what another has told of the video.
      return Draft(Video(id: id).entry, fetchNumber: .unknown)
    }
  }

  /// These feeds can answer with errors for hours and then work again, so not even a 410 stops one.
  private func feedFetch(parameter: String, id: String) -> Fetch {
    Fetch(base.appending("/feeds/videos.xml", query: [(parameter, id)]))
  }

  private func feed(
    parameter: String, id: String, attachments: @escaping @Sendable (_ title: String?) -> [Draft]
  ) -> Resource<Batch> {
    Resource(feedFetch(parameter: parameter, id: id)) { reply in
      var feed = VideoFeed(documentSize: reply.body.count, fetchNumber: reply.fetchNumber)
      let root = try feed.read(reply.body, charset: reply.charset)
      var batch = Batch(items: feed.drafts.items)
      batch.title = root.first("title")?.text
      batch.attachments = attachments(batch.title).map(Batch.Item.confirmed)
      return batch
    }
  }

  private func oEmbed(_ id: String) -> Resource<Draft> {
    var fetch = Fetch(
      base.appending("/oembed", query: [("url", Video.url(id)), ("format", "json")]))
    fetch.explain = { response in
      // oEmbed's own errors are plain text. A web page comes from something else, such as a proxy.
      if response.body.contains(UInt8(ascii: "<")) { return response.failure }
      if response.status == HTTPStatus.unauthorized { return Self.notEmbeddable }
      let isAboutTheVideo = [400, 403, 404].contains(response.status)
      return isAboutTheVideo ? Failure(.missing, "no such video") : response.failure
    }
    return Resource(fetch) { reply in
      let json = try reply.json()
      guard let title = json["title"].string else {
        throw Failure.invalidData("the oEmbed reply has no title")
      }
      var video = Video(id: id)
      video.title = title
      video.channelTitle = json["author_name"].string
      video.imageURL = json["thumbnail_url"].string.flatMap(WebURL.link)
      return Draft(video.entry, fetchNumber: reply.fetchNumber)
    }
  }
}
