import SyncCache
import SyncCore
import SyncHTTP

/// The items of any JSON API, or of a command's output, mapped by JSON Pointers.
package struct JSONSource: Source {
  package static let traits = SourceTraits(
    type: "json", keys: ["url", "urls"] + Command.keys + firstKeys + laterKeys)
  /// Both kinds are in a list's signature. The later ones are so only where they are given, so that
  /// an older config keeps the signature that it had.
  private static let firstKeys = ["items", "fields", "next", "next_after"]
  private static let laterKeys = [
    "item", "pages", "body", "next_cursor", "cursor_param", "page_param", "offset_param",
    "items_by_id", "each", "next_cursor_header",
  ]
  private static let mostPages = 500

  package let lists: [ListDefinition]
  /// By the keys of the lists.
  private let endpoints: [String: JSONEndpoint]
  private let command: Command?
  private let mapping: JSONMapping
  private let paging: JSONPaging
  /// Those that all of its requests have.
  private let headerSecrets: [String]

  package init(_ config: ConfigValue) throws {
    headerSecrets = config.context.secrets
    command = try Command(config, inPlaceOf: ["url", "urls"], without: JSONPaging.keys + ["body"])
    let endpoints = command == nil ? try JSONEndpoint.all(in: config) : []
    let body = endpoints.first?.body
    self.endpoints = Dictionary(endpoints.map { ($0.name, $0) }) { first, _ in first }
    mapping = try JSONMapping(config)
    paging = try JSONPaging(config, body: body?.json, isSingle: mapping.isSingle)
    let pages = try config["pages"].int(in: 1...Self.mostPages) ?? 1

    var settings = Self.firstKeys.map { config[$0].json.text }
    settings += Self.laterKeys.filter { config[$0].isPresent }.map { $0 + config[$0].json.text }
    settings += body?.secrets ?? []
    let keepsNotes = mapping.each != nil
    if let command {
      let list = ListDefinition(
        key: "", signature: command.signature + settings.joined(), requests: command.signature,
        idPrefix: "", configuredURL: mapping.each?.origin, keepsSourceState: keepsNotes)
      lists = [list]
      return
    }
    let fetched = endpoints.map { endpoint in
      ListDefinition(
        key: endpoint.name, title: endpoint.name.nonEmpty,
        signature: endpoint.url.text + settings.joined(),
        requests: "\(endpoint.url.text) \(endpoint.body?.json.text ?? "")",
        idPrefix: endpoint.idPrefix, configuredURL: endpoint.url,
        takesPageSizeFromOrigin: true, pages: pages, keepsSourceState: keepsNotes)
    }
    lists = config["urls"].isPresent ? fetched + [.latest(of: fetched)] : fetched
  }

  package func cost(every: Duration) -> String? {
    guard mapping.each != nil else { return nil }
    return "a further request for each item that is new, has changed or is a bare id"
  }

  /// The first line of its state is the cursors of the pages that were read, or the checksum of the
  /// command's output. The rest is its `DetailNotes`.
  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    if let command { return try await load(request, from: command, through: fetcher) }
    var hasSamePages = false
    if request.isAsLastLoaded, let cursors = request.documents.flatMap(JSON.init(text:))?.array {
      let pages = try cursors.map { try page(at: $0.string, for: request) }
      hasSamePages = try await fetcher.areUnchanged(pages)
    }
    if hasSamePages, !areDetailsDue(for: request) { return nil }

    var details = detailLoader(for: request, through: fetcher)
    var walk = PageWalk(request: request, mayLackLaterPage: paging.isCounted)
    var batch = try await walk.batch { cursor in
      let page = try await fetcher.load(page(at: cursor, for: request))
      return try await details?.complete(page) ?? page.batch
    }
    batch.state = walk.cursors.json.text
    try details?.finish(&batch)
    return hasSamePages ? batch.unlessUnchanged(since: request) : batch
  }

  /// What the source makes of a reply to the first request of its first list.
  package func firstPage(in reply: Reply) throws -> Batch {
    guard let list = lists.first else { return Batch([]) }
    return try page(at: nil, for: ListRequest(list: list, pages: 1)).decode(reply).batch
  }

  private func load(_ request: ListRequest, from command: Command, through fetcher: any Fetcher)
    async throws -> Batch?
  {
    let known = request.isLoaded && !areDetailsDue(for: request) ? request.documents : nil
    let page = try await fetcher.run(command, unless: known) { output in
      let excerpt = Excerpt(secrets: command.secrets)
      let json = try excerpt.json(in: output.bytes)
      var page = try excerpt.quotingError(in: json) { try mapping.page(in: json, from: nil) }
      page.batch.state = output.checksum
      return page
    }
    guard let page, var details = detailLoader(for: request, through: fetcher) else {
      return page?.batch
    }
    var batch = try await details.complete(page)
    try details.finish(&batch)
    return batch
  }

  /// Even if the list itself is unchanged.
  private func areDetailsDue(for request: ListRequest) -> Bool {
    mapping.each != nil && (request.isByHand || !DetailNotes.isComplete(in: request.state))
  }

  private func detailLoader(for request: ListRequest, through fetcher: any Fetcher)
    -> DetailLoader?
  {
    guard let each = mapping.each else { return nil }
    let endpoint = endpoints[request.list.key]
    let links = LinkedPages(
      first: request.list.configuredURL ?? .nowhere,
      secrets: (endpoint?.secrets ?? headerSecrets) + each.secrets)
    let reader = DetailReader(mapping: mapping, links: links, idPrefix: endpoint?.idPrefix ?? "")
    return DetailLoader(reader: reader, request: request, fetcher: fetcher)
  }

  private func page(at cursor: String?, for request: ListRequest) throws -> Resource<
    JSONMapping.Page
  > {
    guard let endpoint = endpoints[request.list.key] else {
      throw Failure(.usage, "the source has no such list")
    }
    var fetch = try cursor.map { try paging.fetch(at: $0, of: endpoint) } ?? endpoint.firstFetch
    fetch.pagingHeader = paging.header.map { .init(name: $0, isRequired: request.pages > 1) }
    fetch.explain = { response in
      let failure = Excerpt(secrets: endpoint.secrets).failure(of: response)
      guard cursor != nil else { return failure }
      return PageWalk.failure(failure, ofLaterPage: response, isCounted: paging.isCounted)
    }
    return Resource(fetch) { try decode($0, at: cursor, of: endpoint) }
  }

  private func decode(
    _ reply: Reply, at cursor: String?, of endpoint: JSONEndpoint
  ) throws -> JSONMapping.Page {
    var page = JSONMapping.Page(batch: Batch([]))
    if reply.status == HTTPStatus.noContent { return page }
    let excerpt = Excerpt(secrets: endpoint.secrets)
    let json = try excerpt.json(in: reply.body, answeringPost: endpoint.body != nil)
    if cursor == nil || !mapping.hasNullForItems(in: json) {
      page = try excerpt.quotingError(in: json) {
        try mapping.page(
          in: json, from: reply.url, idPrefix: endpoint.idPrefix, isFirst: cursor == nil)
      }
    }
    if case .lastID = paging, page.waiting.contains(where: { $0.id == nil }) {
      throw Failure.invalidData(#""next_after" needs ids in the list, and not only in the details"#)
    }
    let position = JSONPaging.Page(
      reply: reply, json: json, cursor: cursor,
      count: page.batch.items.count + page.batch.skippedCount,
      lastID: page.batch.items.last?.id.after(prefix: endpoint.idPrefix))
    page.batch.isCursorNamed = paging.isNamedByOrigin
    page.batch.cursor = try paging.cursor(after: position, of: endpoint)
    if cursor == nil, page.batch.cursor == nil, let warning = paging.warning(aboutFirstPage: json) {
      page.batch.warnings.append(warning)
    }
    return page
  }
}

extension ListRequest {
  fileprivate var documents: String? { state?.cut(at: "\n").head }
}
