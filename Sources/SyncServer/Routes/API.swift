import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

/// The routes for programs. Each gives what its command prints.
struct API {
  enum ListFormat {
    case json, atom
  }

  let lookup: Lookup
  let recentReplies: RecentReplies

  func lists() throws -> Reply {
    Reply(json: try lookup.lists().map(\.json).json).tagged
  }

  func list(_ name: String, as format: ListFormat, for request: Request) throws -> Reply {
    let key = RecentReplies.Key(
      name: name, page: try request.count("page", least: 1),
      limit: try request.count("limit", least: 0), format: format)
    // The version is taken before the read, so a commit in between costs only a later miss.
    if let reply = recentReplies.reply(for: key, in: try lookup.cache.fileVersion(), at: Date()) {
      lookup.cache.countHit(onList: name)
      return reply
    }
    if format == .atom, let unchanged = try unchangedFeed(of: name, for: request) {
      lookup.cache.countHit(onList: name)
      return unchanged
    }
    let page = try lookup.page(of: name, number: key.page, limit: key.limit)
    let reply = format == .json ? Reply(jsonBytes: page.jsonBytes).tagged : feed(page)
    recentReplies.keep(reply, for: key, until: page.unchangedUntil)
    return reply
  }

  /// A feed is much work, since each post's markup is rewritten. So its tag is not made of its bytes,
  /// and can be had from a page with no entries.
  private func feed(_ page: Page) -> Reply {
    var reply = Reply(type: "application/atom+xml; charset=utf-8", body: Array(page.atom.utf8))
    reply.headers["ETag"] = "W/\"\(productVersion)-\(page.contentChecksum.hex)\""
    return reply
  }

  private func unchangedFeed(of name: String, for request: Request) throws -> Reply? {
    guard request.headers[.ifNoneMatch] != nil,
      let empty = try lookup.cache.uncountedList(name, page: nil, limit: 0)
    else { return nil }
    let reply = feed(empty).conditional(on: request)
    return reply.status == .notModified ? reply : nil
  }

  func entry(for request: Request) throws -> Reply {
    let detail = try lookup.entry(source: request.required("source"), id: request.required("id"))
    return Reply(json: detail.json).tagged
  }

  func search(for request: Request) throws -> Reply {
    let found = try lookup.search(request.required("q"), limit: request.count("limit", least: 0))
    return Reply(jsonBytes: JSON.bytes(ofArray: found.lazy.map(\.json))).tagged
  }

  func arrivals(on name: String, for request: Request) throws -> Reply {
    let cursor = try request.count("after", least: 0).map(ArrivalCursor.init(after:))
    let arrivals = try lookup.arrivals(on: name, after: cursor)?.arrivals ?? []
    return Reply(jsonBytes: JSON.bytes(ofArray: arrivals.lazy.map { $0.json(on: name) }))
  }

  func image(for request: Request) throws -> Reply {
    var reply = Reply(saved: try lookup.image(at: request.required("url")))
    reply.headers["Cache-Control"] = "private, max-age=3600"
    // A dashboard on another port shows these.
    reply.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    return reply
  }

  func body(for request: Request) throws -> Reply {
    Reply(saved: try lookup.response(for: request.required("url")))
  }

  func queue(_ request: WorkerRequest) throws -> Reply {
    try lookup.requireSubject(of: request)
    try lookup.cache.submit(request)
    return Reply(.accepted, json: lookup.cache.workerState.json(ofRequestThatIsDone: false))
  }

  func status() throws -> Reply {
    Reply(json: try lookup.status().json)
  }

  func health() throws -> Reply {
    let health = try lookup.health(of: [])
    guard !health.isHealthy else { return Reply(json: health.json) }
    return Reply(.unavailable, json: health.json.merging(["error": health.verdict]))
  }

  func metrics() throws -> Reply {
    let text = try lookup.status().metrics.flatMap(\.lines).map { $0.text + "\n" }.joined()
    return Reply(type: "text/plain; version=0.0.4; charset=utf-8", body: Array(text.utf8))
  }
}
