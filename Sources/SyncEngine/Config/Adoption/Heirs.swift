import SyncCore
import SyncStore

/// Which new names take over from those that have left the config. A name that stays keeps what it
/// has, and a new one takes over only if exactly one of those has made the same requests.
struct Heirs {
  typealias Stored = ListTable.Label

  /// A list as the config has it.
  struct Wanted {
    let name: String
    let source: String
    /// Nil if it asks for nothing itself, or a secret that says what it asks for is missing.
    var requests: String?
    var isFilter = false
    /// It shares no entry with the source's other lists, and so can go to another source.
    var ownsEntries = false
    var isKnownByAddress = false
  }

  /// The lists of a source that has left the config.
  private struct Estate {
    let requests: Set<String>
    /// Each of its lists can go to an heir of its own.
    let isDivisible: Bool

    init(_ lists: [Stored]) {
      let lastConfigured = lists.allSatisfy(\.isRemoved) ? lists : lists.filter { !$0.isRemoved }
      requests = Set(lastConfigured.compactMap(\.requests?.nonEmpty))
      isDivisible = lists.contains { $0.idPrefix != nil }
    }

    func mayGo(with others: Set<String>) -> Bool {
      let sharedCount = requests.intersection(others).count
      return isDivisible ? sharedCount * 2 > requests.count : sharedCount > 0
    }
  }

  let wanted: [Wanted]
  let stored: [Stored]

  /// The new names of sources, by their old ones. A source may have gained or lost lists on the way.
  var sources: [(old: String, new: String)] {
    let wantedBySource = Dictionary(grouping: wanted, by: \.source)
    let loadedSources = Set(stored.filter(\.wasEverLoaded).map(\.source))
    let leftBehind = stored.filter {
      wantedBySource[$0.source] == nil && loadedSources.contains($0.source)
    }
    var gone = Dictionary(grouping: leftBehind, by: \.source).mapValues(Estate.init)
    var newNames = wanted.map(\.source).unique().filter { !loadedSources.contains($0) }

    var pairs: [(old: String, new: String)] = []
    let tests: [(Estate, Set<String>) -> Bool] = [{ $0.requests == $1 }, { $0.mayGo(with: $1) }]
    for matches in tests where !gone.isEmpty {
      newNames.removeAll { name in
        let requests = Set(
          wantedBySource[name, default: []].compactMap(\.requests))
        let candidates = gone.filter { !requests.isEmpty && matches($0.value, requests) }.keys
        guard candidates.count == 1, let old = candidates.first else { return false }
        gone[old] = nil
        pairs.append((old, name))
        return true
      }
    }
    return pairs
  }

  /// The same for single lists, once the sources have their names.
  var lists: [(old: Stored, new: Wanted)] {
    let wantedByName = Dictionary(wanted.map { ($0.name, $0) }) { first, _ in first }
    let loaded = stored.filter { $0.wasEverLoaded && !$0.isFilter }
    let holders = Dictionary(loaded.map { ($0.name, $0) }) { first, _ in first }
    var offers = Dictionary(
      grouping: loaded.filter { Self.mayMove($0, from: wantedByName[$0.name]) }
    ) {
      $0.requests
    }

    var pairs: [(old: Stored, new: Wanted)] = []
    for list in wanted where !list.isFilter {
      let holder = holders[list.name]
      guard let requests = list.requests, holder?.requests != requests else { continue }
      let all = offers[requests] ?? []
      // The name of a feed in an OPML file is only its title, which another feed may come to have.
      let own = all.filter { $0.source == list.source && (holder == nil || list.isKnownByAddress) }
      let others = all.filter { list.ownsEntries && holder == nil && wantedByName[$0.name] == nil }
      let candidates = own.isEmpty ? others : own
      guard candidates.count == 1, let old = candidates.first else { continue }
      offers[requests]?.removeAll { $0.key == old.key }
      pairs.append((old, list))
    }
    return pairs
  }

  /// The list that a feed takes over from at its first load: the only one with which it has half of
  /// the posts in common, both ways. One way is enough under the same title, since a feed may have
  /// grown or shrunk, but not for one that gathers the posts of others.
  static func list(ofSamePosts count: Int, among overlaps: [ListTable.Overlap]) -> Stored? {
    let candidates = overlaps.filter { overlap in
      let length = overlap.hasSameTitle ? min(count, overlap.length) : max(count, overlap.length)
      return overlap.sharedCount * 2 >= length
    }
    return candidates.count == 1 ? candidates.first?.list : nil
  }

  private static func mayMove(_ list: Stored, from namesake: Wanted?) -> Bool {
    guard let namesake else { return true }
    return namesake.isKnownByAddress && namesake.requests != list.requests
  }
}
