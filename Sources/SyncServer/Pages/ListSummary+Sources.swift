import SyncCache
import SyncCore
import SyncPresent

extension ListSummary {
  /// What it is called beside the name of its source.
  var subtitle: String? {
    let subtitle = title ?? name.after(prefix: source + "/")
    return subtitle == source ? nil : subtitle
  }
}

extension [ListSummary] {
  /// The lists of each source, in the order of the config.
  var bySource: [[ListSummary]] {
    let groups = Dictionary(grouping: self, by: \.source)
    return map(\.source).unique().compactMap { groups[$0] }
  }

  /// The list that stands for a source: its `latest`, or else its first that has something to show.
  var leading: ListSummary? {
    let candidates = mixedFirst
    return candidates.first { $0.entryCount > 0 } ?? candidates.first
  }
}
