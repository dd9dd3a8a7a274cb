import FoundationEssentials
import SyncCache
import SyncCore

extension ListSummary {
  /// Whether it is made of other lists.
  package var isMixed: Bool { nextRefreshAt == nil }

  /// As in `in 3 min` or `due`.
  package func nextRefresh(seenFrom time: RelativeTime) -> String {
    guard let due = nextRefreshAt else { return "-" }
    if due <= time.now { return "due" }
    return time.until(due)
  }
}

extension [ListSummary] {
  /// So a source's `latest` comes before the lists that it is made of.
  package var mixedFirst: [ListSummary] { filter(\.isMixed) + filter { !$0.isMixed } }
}

extension Freshness {
  package var label: String { self == .neverLoaded ? "never loaded" : rawValue }
}
