import SyncCache
import SyncCore
import SyncHTTP

/// One RSS, Atom or JSON feed, or all those of an OPML file.
package struct FeedSource: Source {
  package static let traits = SourceTraits(type: "feed", keys: ["url", "opml"], every: .hours(1))

  package let lists: [ListPlan]

  package init(_ config: ConfigValue) throws {
    guard config["url"].isPresent != config["opml"].isPresent else {
      throw config.mistake("give either \"url\" or \"opml\"")
    }
    guard let subscriptions = try config["opml"].file(OPML.subscriptions) else {
      let url = try config["url"].requiredURL()
      lists = [ListPlan(key: "", definition: url.text, home: url)]
      return
    }
    let slugs = subscriptions.map {
      Self.slug($0.title ?? "") ?? Self.slug($0.url?.host ?? "") ?? "feed"
    }
    // Who keeps a repeated slug follows from the URLs, so that it does not change when the file is sorted anew.
    let owners = Dictionary(zip(slugs, subscriptions.map(\.address)), uniquingKeysWith: min)
    var taken: Set = ["latest"]
    let feeds = zip(slugs, subscriptions).map { slug, feed in
      config.context.secrets += feed.url?.secrets ?? []
      let suffix = "-" + Self.digest(feed.url)
      var key = owners[slug] == feed.address ? slug : slug + suffix
      while !taken.insert(key).inserted { key += suffix }
      return ListPlan(key: key, title: feed.title, definition: feed.address, home: feed.url)
    }
    lists = feeds + [.latest(of: feeds)]
  }

  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    guard let url = request.list.home else {
      throw Failure(.refused, "its xmlUrl does not start with https:// or http://")
    }
    // Ids are scoped by the feed's URL, so that they outlast a new title.
    let scope = request.list.key.isEmpty ? "" : Self.digest(url) + ":"
    let feed = try await fetcher.get(Fetch(url)) {
      try Feed($0.body, charset: $0.charset, url: $0.url, idPrefix: scope, earlier: fetcher.earlier)
    }
    var batch = Batch(feed.entries)
    batch.title = request.list.title ?? feed.title
    return batch
  }

  private static func digest(_ url: WebURL?) -> String {
    String(Checksum(url?.redacted ?? "").hex.prefix(8))
  }

  /// Letters and digits of any script in lower case, with a hyphen for whatever lies between.
  private static func slug(_ title: String) -> String? {
    let words = title.lowercased().filter { $0 != "'" && $0 != "’" }.split {
      !$0.isLetter && !$0.isNumber
    }
    return String(words.joined(separator: "-").prefix(80)).nonEmpty
  }
}
