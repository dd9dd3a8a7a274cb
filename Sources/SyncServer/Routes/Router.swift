import SyncCache
import SyncCore
import SyncPresent

/// Checks a request, hands it to its route, and turns whatever that throws into an error.
struct Router {
  let access: Access
  let api: API
  let site: Site
  let streams: EventStreams

  func reply(to request: Request) -> Reply {
    let route = Route(path: request.path)
    var isAdmitted = false
    do {
      try access.admit(request)
      isAdmitted = true
      return try reply(to: request, at: checked(route, for: request)).conditional(on: request)
    } catch {
      let refusal = Refusal(error)
      let isForPerson = route?.isPage ?? !request.path.hasPrefix("/api/")
      let wantsPage = isForPerson && request.headers[.accept]?.contains("text/html") == true
      let page = wantsPage ? site.reply(for: refusal, isAdmitted: isAdmitted) : nil
      var reply = page ?? Reply(refusal.status, json: ["error": refusal.message])
      reply.headers.merge(refusal.headers) { _, new in new }
      return reply
    }
  }

  private func checked(_ route: Route?, for request: Request) throws -> Route {
    // The path may hold a misplaced token, so the message leaves it out.
    guard let route else { throw Refusal(.notFound, "there is nothing at this address") }
    guard route.methods.contains(request.method) else {
      let allowed = route.methods.map(\.rawValue).joined(separator: ", ")
      throw Refusal(.methodNotAllowed, "this address takes \(allowed)", headers: ["Allow": allowed])
    }
    if request.method == .post { try access.requireSameOrigin(request, isForm: route.isPage) }
    return route
  }

  private func reply(to request: Request, at route: Route) throws -> Reply {
    switch route {
    case .lists: try api.lists()
    case .list(let name): try api.list(name, as: .json, for: request)
    case .feed(let name): try api.list(name, as: .atom, for: request)
    case .entry: try api.entry(for: request)
    case .search: try api.search(for: request)
    case .status: try api.status()
    case .arrivals(let name): try api.arrivals(on: name, for: request)
    case .image: try api.image(for: request)
    case .body: try api.body(for: request)
    case .refresh(let name): try api.queue(.refresh(name))
    case .more(let name): try api.queue(.more(name))
    case .health: try api.health()
    case .metrics: try api.metrics()
    case .events: try streams.open()
    case .page(let page): try site.reply(to: request, at: page)
    case .asset(let name): try Asset.reply(named: name)
    }
  }
}

extension Refusal {
  /// What may be there later is a 503, and so is a cache that cannot be read.
  fileprivate init(_ error: any Error) {
    switch error {
    case let refusal as Refusal:
      self = refusal
    case let absence as Absence:
      self.init(absence.kind == .unknown ? .notFound : .unavailable, absence.description)
    default:
      self.init(.unavailable, "\(error)")
    }
  }
}
