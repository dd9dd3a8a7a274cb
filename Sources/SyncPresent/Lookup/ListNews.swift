/// A line of `syncquery watch`, and an event of the server: a list's state, or a change to it.
package struct ListNews: Equatable {
  package let list: String
  package let revision: Int
  /// The entries that the list did not have before.
  package let newEntryCount: Int

  package init(list: String, revision: Int, newEntryCount: Int) {
    self.list = list
    self.revision = revision
    self.newEntryCount = newEntryCount
  }
}
