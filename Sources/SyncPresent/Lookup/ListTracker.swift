import SyncCache

/// Turns the states of some lists into news, for `syncquery watch` and the server's events.
package struct ListTracker: Sendable {
  private struct Known {
    var latest: ListOutline
    /// The last that was told.
    var told: ListOutline
  }

  private var lists: [String: Known] = [:]
  /// Each list as it is now, in the order of the config.
  package private(set) var states: [ListNews] = []

  package init() {}

  /// While a list is gone there is nothing to say, and it is remembered. So after an outage, only what
  /// is really new counts.
  package mutating func update(with outlines: [ListOutline]) -> [ListNews] {
    states = outlines.map { ListNews($0, newEntryCount: 0) }
    return outlines.compactMap { list in
      guard let known = lists[list.name] else {
        lists[list.name] = Known(latest: list, told: list)
        return ListNews(list, newEntryCount: list.entryCount)
      }
      let isNews = list.isReadable && !list.hasSameVersion(as: known.latest)
      lists[list.name] = Known(latest: list, told: isNews ? list : known.told)
      return isNews ? ListNews(list, newEntryCount: list.newEntryCount(since: known.told)) : nil
    }
  }
}

extension ListOutline {
  fileprivate func hasSameVersion(as other: ListOutline) -> Bool {
    identity == other.identity && revision == other.revision && isReadable == other.isReadable
  }

  fileprivate func newEntryCount(since earlier: ListOutline) -> Int {
    guard identity == earlier.identity else { return entryCount }
    return max(0, min(entryCount, enteredCount &- earlier.enteredCount))
  }
}
