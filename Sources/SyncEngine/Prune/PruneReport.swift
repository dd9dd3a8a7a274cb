import SyncCore

/// What one pruning has removed.
package struct PruneReport: Sendable, Equatable, CustomStringConvertible {
  package var entries = 0
  package var responses = 0
  /// Those of the entries that were still to be kept, but had to go for `max_size`.
  var evictedKeptEntries = 0
  /// The lists that had to go for `max_size`.
  package var droppedLists: [String] = []

  /// Times that were stored under a wrong clock have been mended.
  var hasMovedTimes = false

  package var description: String {
    "pruned \(entries.counting("entry", "entries")) and \(responses.counting("response"))"
  }
}
