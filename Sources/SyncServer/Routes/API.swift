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
  let memo: ListMemo

  func lists() throws -> Reply {
    Reply(json: try lookup.lists().map(\.json).json).tagged
  }

  func list(_ name: String, as format: ListFormat, for request: Request) throws -> Reply {
    let key = ListMemo.Key(
      name: name, page: try request.count("page", least: 1),
      limit: try request.count("limit", least: 0), format: format)
    // The version is taken before the read, so a commit in between costs only a later miss.
    if let reply = memo.reply(for: key, in: try lookup.cache.fileVersion(), at: Date()) {
      lookup.cache.countRead(ofList: name, isHit: true)
      return reply
    }
    let page = try lookup.page(of: name, number: key.page, limit: key.limit)
    let reply =
      switch format {
      case .json: Reply(json: page.json).tagged
      case .atom:
        Reply(type: "application/atom+xml; charset=utf-8", body: Array(page.atom.utf8)).tagged
      }
    memo.keep(reply, for: key, until: page.unchangedUntil)
    return reply
  }

  func entry(for request: Request) throws -> Reply {
    let detail = try lookup.entry(source: request.required("source"), id: request.required("id"))
    return Reply(json: detail.json).tagged
  }

  func search(for request: Request) throws -> Reply {
    let found = try lookup.search(request.required("q"), limit: request.count("limit", least: 0))
    return Reply(json: found.map(\.json).json).tagged
  }

  func arrivals(on name: String, for request: Request) throws -> Reply {
    let cursor = try request.count("after", least: 0).map(ArrivalCursor.init(after:))
    let arrivals = try lookup.arrivals(on: name, after: cursor)?.arrivals ?? []
    return Reply(json: arrivals.map { $0.json(on: name) }.json)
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
