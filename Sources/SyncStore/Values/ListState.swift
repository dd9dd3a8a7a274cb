import FoundationEssentials

/// What the worker remembers of a list between refreshes.
package struct ListState: Sendable {
  package var key: Int
  /// Zero until the list is first loaded.
  package var revision = 0
  package var entryCount = 0
  package var refreshedAt: Date?
  package var staleAt: Date?
  package var expiresAt: Date?
  /// Nil for a filter.
  package var dueAt: Date?
  package var downloadsDueAt: Date?
  package var lastError: String?
  /// The failures in a row.
  package var failures = 0
  /// How many pages are loaded, and when a reader last asked for another.
  package var loadedPages: Int?
  package var pagedAt: Date?
  /// Nil until the list has been loaded as it is now defined.
  package var fullyRefreshedAt: Date?
  /// It was last refreshed by an earlier release, which may have ended it early.
  package var mayHaveBacklog = false
  /// Where the next page starts.
  package var cursor: String?
  /// How its entries' ids start, if it shares none with another list.
  package var idPrefix: String?
  /// There is no room for it within `max_size`.
  package var isLeftOut = false
  package var rhythm: Rhythm?

  package init(key: Int) {
    self.key = key
  }
}
