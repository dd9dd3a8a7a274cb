import FoundationEssentials
import SyncCache
import SyncCore
import SyncPresent

/// What all pages have to go by, and the values that several of them show.
struct PageContext {
  let lookup: Lookup
  let links: Links
  let time = RelativeTime()

  var cache: CacheReader { lookup.cache }

  /// For a `time` element.
  func moment(_ date: Date?) -> JSON {
    date.map { ["timestamp": $0.timestamp, "ago": time.ago($0)] } ?? .null
  }

  /// Nil unless the image is saved, since the page loads nothing from anywhere else.
  func address(ofImage url: String?) -> String? {
    // If the cache cannot tell, the page does without the picture.
    guard let url, (try? cache.hasImage(at: url)) == true else { return nil }
    return links.image(url)
  }

  /// For `entries.html`.
  func rows(of entries: [Entry], isMixed: Bool, excerptLength: Int? = nil) -> [JSON] {
    entries.map { entry in
      let excerpt = entry.title == nil ? nil : excerptLength.flatMap(entry.excerpt(ofLength:))
      let row: JSON = [
        "key": entry.rowKey,
        "hasAnchor": excerptLength != nil,
        "address": links.entry(entry.key),
        "excerpt": excerpt,
        "thumbnail": address(ofImage: entry.imageURL),
      ]
      return row.merging(heading(of: entry, withOrigin: isMixed))
    }
  }

  /// What is said of an entry both in a list and on its own page.
  func heading(of entry: Entry, withOrigin: Bool) -> JSON {
    let link = entry.url.flatMap { $0.isWebAddress ? $0 : nil }
    return [
      "headline": entry.headline,
      "link": link.map { ["url": $0, "site": entry.site] as JSON },
      "facts": entry.facts(withOrigin: withOrigin),
      "published": moment(entry.publishedAt),
      "commentCount": entry.commentCount?.counting("comment"),
    ]
  }

  /// For `state.html` and `unloaded.html`. A source's `latest` also tells of its members' failures.
  func state(of list: ListSummary, besides siblings: [ListSummary] = []) -> JSON {
    let failingCount = list.isMixed ? siblings.count { $0.lastError != nil && !$0.isMixed } : 0
    let failure =
      failingCount > 0 ? "\(failingCount) failing" : list.lastError.map { _ in "failing" }
    return [
      "name": list.name,
      "revision": list.revision,
      "refreshed": moment(list.refreshedAt),
      "isStale": list.freshness == .stale,
      "isExpired": list.freshness == .expired,
      "isNeverLoaded": list.freshness == .neverLoaded,
      "isEmpty": list.isReadable && list.entryCount == 0,
      "isMixed": list.isMixed,
      "failure": failure,
      "error": list.lastError,
    ]
  }

  /// The first entries of a list, and its state as of that read.
  func start(of list: ListSummary, limit: Int) throws -> (list: ListSummary, entries: [Entry]) {
    let page = try cache.uncountedList(list.name, page: nil, limit: limit)
    cache.countRead(ofList: list.name, isHit: page != nil)
    return (page?.list ?? list, page?.entries ?? [])
  }

  /// Links to the lists of one source.
  func tabs(for lists: [ListSummary], current: ListSummary) -> [JSON] {
    lists.map { list in
      [
        "label": list.shortName, "title": list.title ?? list.shortName,
        "address": links.list(list.name), "isCurrent": list.name == current.name,
      ]
    }
  }
}

extension Entry {
  /// What the script knows it by.
  var rowKey: String { Checksum("\(source) \(id)").hex }
}

extension ListSummary {
  /// Its name within its source.
  var shortName: String { name.after(prefix: source + "/") ?? name }
}

extension [ListSummary] {
  /// The lists of each source, in the order of the config.
  var bySource: [[ListSummary]] {
    let groups = Dictionary(grouping: self, by: \.source)
    return map(\.source).unique().compactMap { groups[$0] }
  }

  /// The list that stands for a source: its `latest`, or else its first that has something to show.
  var leading: ListSummary? {
    first { $0.isMixed && $0.entryCount > 0 } ?? first { $0.entryCount > 0 } ?? first(
      where: \.isMixed) ?? first
  }
}
