import FoundationEssentials
import SyncCache
import SyncCore
import SyncPresent

/// What all pages have to go by, and the values that several of them show.
struct PageContext {
  private static let excerptLength = 200

  let lookup: Lookup
  let links: Links
  let time = RelativeTime()

  var cache: CacheReader { lookup.cache }

  /// For a `time` element. A page stays open for longer than seconds would stay true.
  func moment(_ date: Date?) -> JSON {
    guard let date else { return .null }
    let isRecent = (Duration.zero ..< .minutes(1)).contains(time.now.since(date))
    return ["timestamp": date.timestamp, "ago": isRecent ? "just now" : time.ago(date)]
  }

  /// Nil unless the image is saved, since the page loads nothing from anywhere else.
  func address(ofImage url: String?) -> String? {
    // If the cache cannot tell, the page does without the picture.
    guard let url, (try? cache.hasImage(at: url)) == true else { return nil }
    return links.image(url)
  }

  /// For `entries.html`. The page opens at the row with the index `focus`, or at the last if that
  /// row has yet to be loaded.
  func rows(of entries: [Entry], isMixed: Bool, withExcerpts: Bool = true, focus: Int? = nil)
    -> [JSON]
  {
    let focus = focus.map { min($0, entries.count - 1) }
    return entries.enumerated().map { index, entry in
      let hasExcerpt = withExcerpts && entry.title != nil
      let row: JSON = [
        "key": Checksum("\(entry.source) \(entry.id)").hex,
        "hasFocus": index == focus,
        "address": links.entry(entry.key),
        // The facts of a post or a video say where it is from.
        "namesSite": entry.kind != .post && entry.kind != .video,
        "excerpt": hasExcerpt ? entry.excerpt(ofLength: Self.excerptLength) : nil,
        "facts": EntryFacts(entry).inBrief(withOrigin: isMixed),
        "thumbnail": address(ofImage: entry.imageURL),
      ]
      return row.merging(heading(of: entry))
    }
  }

  /// What is said of an entry both in a list and on its own page.
  func heading(of entry: Entry) -> JSON {
    let link = entry.url.flatMap { $0.isWebAddress ? $0 : nil }
    return [
      "headline": entry.headline,
      "link": link.map { ["url": $0, "site": entry.site] as JSON },
      "published": moment(entry.publishedAt),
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
    let page = try cache.list(list.name, page: nil, limit: limit)
    return (page?.list ?? list, page?.entries ?? [])
  }

  /// Links to the lists of one source, with its `latest` first.
  func tabs(for lists: [ListSummary], current: ListSummary) -> [JSON] {
    lists.mixedFirst.map { list in
      [
        "label": list.subtitle ?? list.name, "address": links.list(list.name),
        "isCurrent": list.name == current.name,
      ]
    }
  }
}
