import SyncCache
import SyncCore

/// An RSS item with a date, whose text is about its title unless one is given.
package func post(
  _ title: String, guid: String? = nil, link: String? = nil, day: Int? = 1, text: String? = nil
) -> String {
  let fields = [
    guid.map { "<guid isPermaLink='false'>\($0)</guid>" }, link.map { "<link>\($0)</link>" },
    day.map { "<pubDate>\($0) Mar 2025 09:00:00 GMT</pubDate>" },
  ]
  let description = "<description>\(text ?? "All about " + title)</description>"
  return "<item><title>\(title)</title>\(fields.compactMap(\.self).joined())\(description)</item>"
}

extension Sandbox {
  package func serve(posts: [String], at path: String, title: String = "A feed") {
    origin.serve(path, "<rss><channel><title>\(title)</title>\(posts.joined())</channel></rss>")
  }

  /// Serves a post for each word, which is its title and its guid.
  package func serve(titles: String, at path: String) {
    serve(posts: titles.words.map { post($0, guid: $0) }, at: path)
  }

  /// A source with a feed for each title, at its path.
  package func opml(_ feeds: [(title: String, path: String)], _ keys: JSON = [:]) throws -> JSON {
    let outlines = feeds.map { #"<outline text="\#($0)" xmlUrl="\#(origin.url)\#($1)"/>"# }
    try write("<opml><body>\(outlines.joined())</body></opml>", to: "feeds.opml")
    return (["type": "feed", "opml": "feeds.opml"] as JSON).merging(keys)
  }
}

/// Reads one list's arrivals, each once, whatever that list is called by then.
package struct Subscriber {
  private var cursor: ArrivalCursor?

  package init() {}

  /// Their titles, or else their ids, sorted.
  package mutating func news(on list: String, of rig: Rig) throws -> [String] {
    guard let batch = try rig.cache.arrivals(on: list, after: cursor) else { return [] }
    cursor = batch.cursor
    return batch.arrivals.map { $0.entry.title ?? $0.entry.id }.sorted()
  }
}
