import SyncCache

/// A line of `syncquery watch`, and an event of the server: a list's state, or a change to it.
package struct ListNews: Sendable, Equatable {
  package let list: ListOutline
  /// The entries that have come onto the list since the last line.
  package let newEntryCount: Int

  package init(_ list: ListOutline, newEntryCount: Int) {
    self.list = list
    self.newEntryCount = newEntryCount
  }
}
