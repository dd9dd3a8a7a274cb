/// What it takes to tell how a list has changed, without a look at its entries.
package struct ListOutline: Sendable, Equatable {
  package let name: String
  /// Differs for a list that has started again: in a rebuilt file, or under a name that was another's.
  package let identity: String
  package let revision: Int
  package let isReadable: Bool
  package let entryCount: Int
  /// How often an entry has come onto it.
  package let enteredCount: Int

  package init(
    name: String, identity: String, revision: Int, isReadable: Bool, entryCount: Int,
    enteredCount: Int
  ) {
    self.name = name
    self.identity = identity
    self.revision = revision
    self.isReadable = isReadable
    self.entryCount = entryCount
    self.enteredCount = enteredCount
  }
}
