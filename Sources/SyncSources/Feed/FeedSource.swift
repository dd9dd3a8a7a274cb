import SyncCache
import SyncCore
import SyncHTTP

/// One RSS, Atom or JSON feed, or all those of an OPML file.
package struct FeedSource: Source {
  package static let traits = SourceTraits(
    type: "feed", keys: ["url", "opml"] + Command.keys, every: .hours(1))

  package let lists: [ListDefinition]
  /// Those that all of its feeds' requests have.
  private let headerSecrets: [String]
  private let command: Command?

  package init(_ config: ConfigValue) throws {
    headerSecrets = config.context.secrets
    command = try Command(config, inPlaceOf: ["url", "opml"])
    if let command {
      lists = [Self.list("", at: command.signature, url: nil)]
      return
    }
    guard config["url"].isPresent != config["opml"].isPresent else {
      throw config.mistake("give either \"url\", \"opml\" or \"command\"")
    }
    guard let subscriptions = try config["opml"].file(OPML.subscriptions) else {
      let url = try config["url"].requiredURL()
      lists = [Self.list("", at: url.text, url: url)]
      return
    }
    for url in subscriptions.compactMap(\.url) { config.context.note(url) }
    let feeds = zip(Self.keys(for: subscriptions), subscriptions).map { key, feed in
      var list = Self.list(key, at: feed.address, url: feed.url)
      list.title = feed.title
      list.idPrefix = Self.digest(feed.url) + ":"
      list.isKnownByAddress = true
      return list
    }
    lists = feeds + [.latest(of: feeds)]
  }

  private static func list(_ key: String, at address: String, url: WebURL?) -> ListDefinition {
    ListDefinition(
      key: key, signature: address, requests: address, idPrefix: "", hasPosts: true,
      hasRhythm: true,
      configuredURL: url, takesPageSizeFromOrigin: true, keepsSourceState: true)
  }

  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    if let command { return try await load(request, from: command, through: fetcher) }
    let mayBeUnchanged = request.pages == 1 && !State(of: request).isOfEarlierDecoder
    if mayBeUnchanged, try await fetcher.isUnchanged(page(at: nil, for: request)) { return nil }
    var walk = PageWalk(request: request)
    return try await walk.batch { try await fetcher.load(page(at: $0, for: request)) }
  }

  private func load(_ request: ListRequest, from command: Command, through fetcher: any Fetcher)
    async throws -> Batch?
  {
    let state = State(of: request)
    return try await fetcher.run(command, unless: state.outputChecksum) { output in
      let feed = try Feed(output.bytes, charset: nil, url: nil, idPrefix: request.idPrefix)
      var batch = Batch(items: feed.posts.drafts.items)
      batch.title = feed.title
      batch.isFromNewDecoder = state.isOfEarlierDecoder
      batch.state = State.text(noting: output.checksum)
      return batch
    }
  }

  private func page(at cursor: String?, for request: ListRequest) throws -> Resource<Batch> {
    let list = request.list
    guard let url = list.configuredURL else {
      throw Failure(.refused, "its xmlUrl does not start with https:// or http://")
    }
    let links = LinkedPages(first: url, secrets: headerSecrets + url.secrets + url.randomParts)
    var fetch = try cursor.map(links.fetch(at:)) ?? Fetch(url, pausesWhenGone: true)
    if cursor != nil { fetch.explain = { PageWalk.failure($0.failure, ofLaterPage: $0) } }
    var page = Resource<Batch>(fetch) { reply in
      let state = State(of: request)
      let feed = try Feed(
        reply.body, charset: reply.charset, url: reply.url, idPrefix: request.idPrefix,
        outline: state.outline)
      var batch = Batch(items: Self.hiding(url.randomParts, inIDsOf: feed.posts.drafts.items))
      let next = feed.nextLink.flatMap(reply.url.resolving)
      batch.cursor = next.flatMap { links.cursor(for: $0, after: reply.url) }
      guard cursor == nil else { return batch }
      batch.title = list.title ?? feed.title
      batch.isFromNewDecoder = state.isOfEarlierDecoder
      batch.state = State.text(noting: feed.posts.outline)
      return batch
    }
    // A page that is the whole list is needed again only if it has changed.
    page.savesBody = cursor != nil || request.pages > 1
    return page
  }

  private static func hiding(_ tokens: [String], inIDsOf items: [Batch.Item]) -> [Batch.Item] {
    tokens.isEmpty ? items : items.map { $0.renamed(RandomParts.blanking(tokens, in: $0.id)) }
  }

  /// Who keeps a repeated slug follows from the URLs, so that it does not change when the file is
  /// sorted anew.
  private static func keys(for subscriptions: [OPML.Subscription]) -> [String] {
    let slugs = subscriptions.map { slug($0.title ?? "") ?? slug($0.url?.host ?? "") ?? "feed" }
    let owners = Dictionary(zip(slugs, subscriptions.map(\.address)), uniquingKeysWith: min)
    var taken: Set = [ListDefinition.latestKey]
    return zip(slugs, subscriptions).map { slug, feed in
      let suffix = "-" + digest(feed.url)
      var key = owners[slug] == feed.address ? slug : slug + suffix
      while !taken.insert(key).inserted { key += suffix }
      return key
    }
  }

  private static func digest(_ url: WebURL?) -> String {
    String(Checksum(url?.stableName ?? "").hex.prefix(8))
  }

  /// Letters and digits of any script in lower case, with a hyphen for whatever lies between.
  private static func slug(_ title: String) -> String? {
    let lengthLimit = 80
    var slug = ""
    var isBetweenWords = false
    for character in title.lowercased() where character != "'" && character != "’" {
      guard character.isLetter || character.isNumber else {
        isBetweenWords = !slug.isEmpty
        continue
      }
      if isBetweenWords { slug += "-" }
      isBetweenWords = false
      slug.append(character)
    }
    return (slug.utf8.count > lengthLimit ? String(slug.prefix(lengthLimit)) : slug).nonEmpty
  }
}

extension FeedSource {
  /// The version of the decoder that has made the stored posts, and their `PostList.outline` or the
  /// checksum of the command's output.
  private struct State {
    let isOfEarlierDecoder: Bool
    /// Nil unless those posts are still the list.
    let outline: String?
    let outputChecksum: String?

    init(of request: ListRequest) {
      let (version, note) = (request.state ?? "").cut(at: " ")
      isOfEarlierDecoder = version != Feed.decoderVersion
      outline = request.isAsLastLoaded && !isOfEarlierDecoder ? note : nil
      outputChecksum = request.isLoaded && !isOfEarlierDecoder ? note : nil
    }

    static func text(noting note: String) -> String { "\(Feed.decoderVersion) \(note)" }
  }
}
