/// What some reads found, for the worker's statistics and its order of eviction.
package struct ReadReport: Sendable, Equatable {
  /// The most lists, and the most entries, that one report names.
  package static let nameLimit = 100

  package var hits = 0
  package var misses = 0
  package var lists: Set<String> = []
  package var entries: Set<EntryKey> = []

  package init() {}
}
