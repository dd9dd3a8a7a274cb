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

  /// As in `1h25m`. The seconds of a longer interval would only be noise.
  package var pace: String {
    guard let interval = refreshInterval else { return "-" }
    guard interval > .minutes(5) else { return interval.brief }
    let minutes = (interval / .minutes(1)).rounded()
    return Duration.seconds(Int(clamping: minutes * 60)).brief
  }
}

extension [ListSummary] {
  /// So a source's `latest` comes before the lists that it is made of.
  package var mixedFirst: [ListSummary] { filter(\.isMixed) + filter { !$0.isMixed } }
}

extension Freshness {
  package var label: String { self == .neverLoaded ? "never loaded" : rawValue }
}
