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
    var taken: Set = ["latest"]
    let feeds = subscriptions.map { subscription in
      config.context.secrets += subscription.url.secrets
      var key = Self.slug(subscription.title ?? "") ?? Self.slug(subscription.url.host) ?? "feed"
      while !taken.insert(key).inserted { key += "-" + Checksum(subscription.url.redacted).hex.prefix(6) }
      return ListPlan(key: key, title: subscription.title, definition: subscription.url.text, home: subscription.url)
    }
    lists = feeds + [.latest(of: feeds)]
  }

  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    guard let url = request.list.home else { return Batch([]) }
    let scope = request.list.key.isEmpty ? "" : request.list.key + ":"
    let feed = try await fetcher.get(Fetch(url)) {
      try Feed($0.body, charset: $0.charset, url: $0.url, idPrefix: scope)
    }
    var batch = Batch(feed.entries)
    batch.title = request.list.title ?? feed.title
    return batch
  }

  /// Letters and digits of any script in lower case, with a hyphen for whatever lies between.
  private static func slug(_ title: String) -> String? {
    let words = title.lowercased().filter { $0 != "'" && $0 != "’" }.split { !$0.isLetter && !$0.isNumber }
    return String(words.joined(separator: "-").prefix(80)).nonEmpty
  }
}
