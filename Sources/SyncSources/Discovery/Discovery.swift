import SyncCache
import SyncCore
import SyncHTTP

/// Finds out what is at an address, and proposes a source for it.
package struct Discovery: Sendable {
  /// Fetches with the user's headers, and throws for anything but a success.
  package typealias Ask = (Fetch) async throws -> Reply

  private static let mostOtherFeeds = 5

  private let address: WebURL
  private let headers: Headers
  /// Nothing that is printed may hold these.
  package let secrets: [String]

  package init(of address: WebURL, headers: Headers) {
    self.address = address
    self.headers = headers
    let personal = headers.fields.filter { !Secrets.isHarmless(header: $0.name) }
    secrets = address.credentials + personal.map(\.value)
  }

  package func proposal(asking ask: Ask) async throws -> Proposal {
    if let proposal = youTubeProposal() { return proposal }
    let reply = try await ask(fetch(address))
    guard let page = webPage(in: reply) else { return try proposal(for: reply, from: address) }
    let feeds = try page.feedLinks(charset: reply.charset).compactMap(reply.url.resolving).unique()
    guard let feed = feeds.first?.loggedIn(like: address).hiding(secrets) else {
      throw Failure(.refused, "this is a web page that links to no feed (a login page?)")
    }
    let others = feeds.dropFirst().prefix(Self.mostOtherFeeds).map(\.redacted).joined(
      separator: ", ")
    var proposal: Proposal
    do {
      proposal = try feedProposal(for: try await ask(fetch(feed)), from: feed)
    } catch let failure as Failure {
      let hint = others.isEmpty ? "" : "; it also links to \(others)"
      throw Failure(failure.kind, "the page links to the feed \(feed.redacted): \(failure)\(hint)")
    }
    proposal.notes.insert("This is a web page. It links to \(feed.redacted)", at: 0)
    if !others.isEmpty { proposal.notes.append("The page also links to \(others)") }
    return proposal
  }

  /// What the source makes of the reply is what it would make of it in a refresh.
  package func proposal(for reply: Reply, from url: WebURL) throws -> Proposal {
    var proposal: Proposal
    if let json = try json(in: reply) {
      proposal =
        try JSONFeed.isFeed(json)
        ? feedProposal(for: reply, from: url) : apiProposal(for: reply, holding: json, from: url)
    } else if reply.body.isEmpty || WebPage.startsLikeFeed(reply.body) {
      proposal = try feedProposal(for: reply, from: url)
    } else {
      // A feed in UTF-16, or with a prefix on its root, shows only when it is read.
      proposal = (try? feedProposal(for: reply, from: url)) ?? bodyProposal(for: reply, from: url)
    }
    if reply.url.origin != url.origin, !secrets.isEmpty {
      proposal.notes.append(
        "It redirects to \(reply.url.origin), where no header or password follows it.")
    }
    return proposal
  }

  private func fetch(_ url: WebURL) -> Fetch {
    var fetch = Fetch(url)
    fetch.foundAt = address
    fetch.pagingHeader = Fetch.PagingHeader(name: Fetch.PagingHeader.link)
    fetch.explain = { [secrets, isAnonymous = headers.fields.isEmpty] response in
      var failure = Excerpt(secrets: secrets).failure(of: response)
      if response.status == HTTPStatus.unauthorized, isAnonymous {
        failure.description += "; a token goes in with -H 'Authorization: Bearer …'"
      } else if response.status == HTTPStatus.methodNotAllowed {
        failure.description += #"; for a POST, write a `json` source with a "body", and try that"#
      }
      return failure
    }
    return fetch
  }

  /// Nil for other content. Throws for JSON that is broken, unless the server calls it something
  /// else, such as lines of JSON.
  private func json(in reply: Reply) throws -> JSONSlice? {
    guard reply.body.firstVisibleASCII?.isOne(of: "{[") == true else { return nil }
    let type = reply.contentType?.cut(at: ";").head.trimmed.lowercased() ?? "application/json"
    let isDeclared = type.hasSuffix("/json") || type.hasSuffix("+json")
    return isDeclared ? try JSONSlice(reply: reply.body) : try? JSONSlice(reply.body)
  }

  /// JSON may hold the tags of a page too.
  private func webPage(in reply: Reply) -> WebPage? {
    reply.body.firstVisibleASCII == UInt8(ascii: "<") ? WebPage(reply.body) : nil
  }

  private func youTubeProposal() -> Proposal? {
    let link = address.text
    let found: (key: String, value: String, kind: String)
    if let id = YouTubeLink.video(link) {
      found = ("videos", id, "video")
    } else if let id = YouTubeLink.playlist(link) {
      found = ("playlists", id, "playlist")
    } else if let name = YouTubeLink.channel(link) {
      let isPath = name.contains("/")
      found = ("channels", isPath ? "https://www.youtube.com/" + name : name, "channel")
    } else {
      return nil
    }
    var proposal = Proposal(named: "yt", type: YouTubeSource.traits.type)
    proposal.add([found.key: [found.value]])
    proposal.add(headers)
    proposal.notes = ["This is a YouTube \(found.kind)."]
    return proposal
  }

  private func feedProposal(for reply: Reply, from url: WebURL) throws -> Proposal {
    let feed = try Feed(reply.body, charset: reply.charset, url: reply.url)
    var proposal = proposal(ofType: FeedSource.traits.type, at: url)
    let entries = feed.posts.drafts.entries
    let title = feed.title.map { " named \($0.quoted)" } ?? ""
    proposal.notes = ["This is a feed\(title), with \(entries.count.counting("post"))."]
    proposal.entries = entries
    return proposal
  }

  private func apiProposal(for reply: Reply, holding json: JSONSlice, from url: WebURL) throws
    -> Proposal
  {
    guard let keys = JSONGuess.keys(for: json)?.compacted else {
      var proposal = bodyProposal(for: reply, from: url)
      proposal.notes.insert("This is JSON, but its items have nothing to tell them apart.", at: 0)
      return proposal
    }
    if !keys["item"].isNull, Self.reportsError(json) {
      throw Excerpt(secrets: secrets).failure(reportedIn: json)
    }
    var proposal = proposal(ofType: JSONSource.traits.type, at: url, keys: keys)
    let batch = try JSONSource(proposal.configValue).firstPage(in: reply)
    proposal.entries = batch.items.compactMap(\.draft?.entry)
    proposal.notes = JSONGuess.notes(on: keys, for: json, count: batch.items.count)
    if batch.cursor != nil {
      proposal.notes.append(#"It links to a next page; "pages" says how many to keep."#)
    }
    return proposal
  }

  /// Some APIs have an `error` in every reply, and set it to 0, false or nothing.
  private static func reportsError(_ json: JSONSlice) -> Bool {
    let error = json["error"]
    let isSet =
      error.scalar.bool == true || error.scalar.string?.nonEmpty != nil || !error.keys.isEmpty
    return isSet || json["errors"].child(at: "0") != nil
  }

  private func bodyProposal(for reply: Reply, from url: WebURL) -> Proposal {
    var proposal = proposal(ofType: URLsSource.traits.type, at: url)
    let type = reply.contentType?.cut(at: ";").head.shortened(to: 60) ?? "an unknown type"
    proposal.notes = [
      "It is \(ByteCount.brief(reply.body.count)) of \(type), with no entries to read.",
      "A `urls` source keeps it whole, for `syncquery body`.",
    ]
    proposal.entries = []
    return proposal
  }

  private func proposal(ofType type: String, at url: WebURL, keys: JSON = [:]) -> Proposal {
    var proposal = Proposal(named: Proposal.name(for: url), type: type)
    let isSecret = !url.hiding(secrets).credentials.isEmpty
    let meaning = url == address ? "the address that you gave" : "the address of the feed"
    let value =
      isSecret
      ? proposal.variable("url", holding: url.text, meaning: meaning + ", which holds a secret")
      : url.text.json
    proposal.add(type == URLsSource.traits.type ? ["urls": [value]] : ["url": value])
    if url.origin == address.origin { proposal.add(headers) }
    proposal.add(keys)
    return proposal
  }
}
