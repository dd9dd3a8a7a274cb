import SyncCache
import SyncCore
import SyncHTTP

/// The items of any JSON API, mapped by JSON Pointers.
package struct JSONSource: Source {
  package static let traits = SourceTraits(
    type: "json", keys: ["url", "urls"] + firstKeys + laterKeys)
  /// Both kinds are in a list's signature. The later ones are so only where they are given, so that
  /// an older config keeps the signature that it had.
  private static let firstKeys = ["items", "fields", "next", "next_after"]
  private static let laterKeys = [
    "item", "pages", "body", "next_cursor", "cursor_param", "page_param", "offset_param",
  ]
  private static let mostPages = 500

  package let lists: [ListDefinition]
  /// By the keys of the lists.
  private let endpoints: [String: JSONEndpoint]
  private let mapping: JSONMapping
  private let paging: JSONPaging

  package init(_ config: ConfigValue) throws {
    let endpoints = try JSONEndpoint.all(in: config)
    let body = endpoints.first?.body
    self.endpoints = Dictionary(endpoints.map { ($0.name, $0) }) { first, _ in first }
    mapping = try JSONMapping(config)
    paging = try JSONPaging(config, body: body?.json, isSingle: mapping.isSingle)
    let pages = try config["pages"].int(in: 1...Self.mostPages) ?? 1

    var settings = Self.firstKeys.map { config[$0].json.text }
    settings += Self.laterKeys.filter { config[$0].isPresent }.map { $0 + config[$0].json.text }
    settings += body?.secrets ?? []
    let fetched = endpoints.map { endpoint in
      ListDefinition(
        key: endpoint.name, title: endpoint.name.nonEmpty,
        signature: endpoint.url.text + settings.joined(),
        requests: "\(endpoint.url.text) \(endpoint.body?.json.text ?? "")",
        idPrefix: endpoint.idPrefix, configuredURL: endpoint.url,
        takesPageSizeFromOrigin: true, pages: pages)
    }
    lists = config["urls"].isPresent ? fetched + [.latest(of: fetched)] : fetched
  }

  /// Its state is the cursors of the pages that were read.
  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    if request.isAsLastLoaded, let cursors = request.state.flatMap(JSON.init(text:))?.array {
      let pages = try cursors.map { try page(at: $0.string, for: request) }
      if try await fetcher.areUnchanged(pages) { return nil }
    }
    var walk = PageWalk(request: request, mayLackLaterPage: paging.isCounted)
    var batch = try await walk.batch { try await fetcher.load(page(at: $0, for: request)) }
    batch.state = walk.cursors.json.text
    return batch
  }

  /// What the source makes of a reply to the first request of its first list.
  package func firstPage(in reply: Reply) throws -> Batch {
    guard let list = lists.first else { return Batch([]) }
    return try page(at: nil, for: ListRequest(list: list, pages: 1)).decode(reply)
  }

  private func page(at cursor: String?, for request: ListRequest) throws -> Resource<Batch> {
    guard let endpoint = endpoints[request.list.key] else {
      throw Failure(.usage, "the source has no such list")
    }
    var fetch = try cursor.map { try paging.fetch(at: $0, of: endpoint) } ?? endpoint.firstFetch
    if case .linkHeader = paging { fetch.nextLink = request.pages > 1 ? .required : .welcome }
    fetch.explain = { response in
      let failure = Excerpt(secrets: endpoint.secrets).failure(of: response)
      guard cursor != nil else { return failure }
      return PageWalk.failure(failure, ofLaterPage: response, isCounted: paging.isCounted)
    }
    return Resource(fetch) { try decode($0, at: cursor, of: endpoint) }
  }

  private func decode(
    _ reply: Reply, at cursor: String?, of endpoint: JSONEndpoint
  ) throws -> Batch {
    if reply.status == HTTPStatus.noContent { return Batch([]) }
    let excerpt = Excerpt(secrets: endpoint.secrets)
    let json = try excerpt.json(in: reply)
    // GraphQL says so with a 200, and perhaps beside a part of the data.
    if let error = json["errors"].elements?.first(where: { _ in true }),
      endpoint.body != nil || json.child(at: "data") != nil
    {
      throw excerpt.failure(reportedIn: error)
    }
    var batch = Batch([])
    do {
      if cursor == nil || !mapping.hasNullForItems(in: json) {
        let base = reply.url.withoutSecrets
        batch = try mapping.page(
          in: json, base: base, idPrefix: endpoint.idPrefix, isFirst: cursor == nil)
      }
    } catch let failure as Failure {
      throw excerpt.failure(failure, about: json)
    }
    let page = JSONPaging.Page(
      reply: reply, json: json, cursor: cursor, count: batch.items.count + batch.skippedCount,
      lastID: batch.items.last?.id.after(prefix: endpoint.idPrefix))
    batch.isCursorNamed = paging.isNamedByOrigin
    batch.cursor = try paging.cursor(after: page, of: endpoint)
    if cursor == nil, batch.cursor == nil, let warning = paging.warning(aboutFirstPage: json) {
      batch.warnings.append(warning)
    }
    return batch
  }
}
