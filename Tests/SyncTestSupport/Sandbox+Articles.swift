import SyncCache
import SyncCore
import SyncFakeOrigin

// A JSON source named `blog`, whose items link to pages.
extension Sandbox {
  /// Serves at `/blog` an item for each word, which links to a page about it at `/a/WORD`.
  package func link(_ words: String) {
    origin.route("/a/*") { .page(about: $0.path.parts("/").last ?? "") }
    let items = words.words.enumerated().map { item("\($0 + 1)", ["url": "/a/" + $1]) }
    offer("blog", items)
  }

  /// It wants all articles, and is due each minute, unless `keys` say otherwise.
  package func configureBlog(_ keys: JSON = [:], limits: JSON = [:]) throws {
    let usual: JSON = ["articles": 1000, "every": "1m"]
    try configure(["blog": api("blog", usual.merging(keys))], limits: limits)
  }

  /// The last words of the saved articles' URLs, sorted.
  package func savedArticles() throws -> [String] {
    try sql("SELECT url FROM articles").compactMap { $0.parts("/").last }.sorted()
  }
}

extension Reply {
  package static func page(about word: String, with markup: String = "") -> Reply {
    let paragraph = """
      <p>We measured the \(word) again this year, with the same worn instruments as in all the years
      before, and wrote the figures down.</p>
      """
    return Reply(
      "<title>On \(word)</title><nav>Boilerplate</nav><main>\(paragraph)\(markup)\(paragraph)</main>",
      headers: ["Content-Type": "text/html"])
  }

  package static func redirect(to location: String) -> Reply {
    Reply("", status: 302, headers: ["Location": location])
  }
}

extension Rig {
  package func detail(_ id: String, of source: String = "blog") throws -> EntryDetail? {
    try cache.entry(source: source, id: id)
  }

  /// The ids of the entries that a search finds, best first.
  package func found(_ words: String) throws -> [String] { try cache.search(words).map(\.id) }

  /// The paths that the origin has been asked for since the last call, sorted.
  @discardableResult
  package func paths(under prefix: String = "") -> [String] {
    sandbox.origin.takeRequests().map(\.path).filter { $0.hasPrefix(prefix) }.sorted()
  }
}
