import SyncCore

/// What a path leads to.
enum Route: Equatable {
  case lists
  case list(String)
  case entry
  case search
  case status
  case arrivals(String)
  case image
  case body
  case refresh(String)
  case more(String)
  case feed(String)
  case events
  case health
  case metrics
  case page(WebPage)
  case asset(String)

  /// All are in the root folder, so that their links can be relative and work under a proxy's prefix.
  enum WebPage: String {
    case front = ""
    case list
    case entry
    case search
    case status
  }

  private static let feedSuffix = ".atom"
  private static let fixed: [String: Route] = [
    "/api/lists": .lists, "/api/entry": .entry, "/api/search": .search, "/api/status": .status,
    "/api/image": .image, "/api/body": .body, "/events": .events, "/health": .health,
    "/metrics": .metrics,
  ]

  init?(path: String) {
    if let name = path.after(prefix: "/api/lists/") {
      self = .list(name)
    } else if let route = Self.fixed[path] {
      self = route
    } else if let name = path.after(prefix: "/api/new/") {
      self = .arrivals(name)
    } else if let name = path.after(prefix: "/api/refresh/") {
      self = .refresh(name)
    } else if let name = path.after(prefix: "/api/more/") {
      self = .more(name)
    } else if let file = path.after(prefix: "/feeds/"), file.hasSuffix(Self.feedSuffix) {
      self = .feed(String(file.dropLast(Self.feedSuffix.count)))
    } else if let name = path.after(prefix: "/assets/") {
      self = .asset(name)
    } else if let page = path.after(prefix: "/").flatMap(WebPage.init) {
      self = .page(page)
    } else {
      return nil
    }
  }

  var methods: [Request.Method] {
    switch self {
    case .refresh, .more: [.post]
    case .page(.list), .page(.entry): [.get, .head, .post]
    default: [.get, .head]
    }
  }

  var isPage: Bool {
    if case .page = self { true } else { false }
  }
}
