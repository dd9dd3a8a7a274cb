import SyncCache
import SyncPresent

/// Turns the states of all lists into what `syncquery watch` would say of each.
struct ListTracker {
  private struct Known {
    var version: ListOutline.Version
    /// Those that it had when it could last be read.
    var keys: Set<EntryKey>
  }

  private var lists: [String: Known] = [:]
  /// Each list as it is now, in the order of the config.
  private(set) var states: [ListNews] = []

  var versions: [String: ListOutline.Version] { lists.mapValues(\.version) }

  /// Takes every list, with its keys if it can be read and its version is not in `versions`.
  ///
  /// While a list is gone there is nothing to say, and it is remembered. So after an outage or a
  /// rebuilt cache, only what is really new counts.
  mutating func update(with outlines: [ListOutline]) -> [ListNews] {
    states = outlines.map { news(of: $0, newEntryCount: 0) }
    return outlines.compactMap { outline in
      let known = lists[outline.name]
      guard known?.version != outline.version else { return nil }
      let earlierKeys = known?.keys ?? []
      let keys = outline.keys.map(Set.init) ?? earlierKeys
      lists[outline.name] = Known(version: outline.version, keys: keys)
      guard known == nil || outline.version.isReadable else { return nil }
      return news(of: outline, newEntryCount: keys.count { !earlierKeys.contains($0) })
    }
  }

  private func news(of outline: ListOutline, newEntryCount: Int) -> ListNews {
    ListNews(list: outline.name, revision: outline.version.revision, newEntryCount: newEntryCount)
  }
}
