/// What the engine wants of a list, with all that the source needs to know of the stored one.
package struct ListRequest: Sendable {
  package let list: ListDefinition
  package var pages: Int
  /// How the ids of the stored list start.
  package var idPrefix = ""
  /// The `Batch.sourceState` of the last refresh.
  package var sourceState: String?
  /// The `Batch.outline` of the stored list, as long as that is as its batch has left it.
  package var outline: String?

  /// Where to start: a `Batch.cursor`, or nil for the top of the list.
  package var cursor: String?
  /// With a cursor, the ids that are on the list already, in their order.
  package var heldIDs: [String] = []

  /// The order that a stream has announced, in place of the one that the origin would be asked for.
  package var announcedOrder: [String]?
  /// Those of its entries that are stored, and need not be fetched.
  package var storedIDs: Set<String> = []

  /// By their entries' ids, the `Draft.Thread.outline` of the stored threads that may be left alone.
  package var threadOutlines: [String: Int] = [:]

  /// The polls on the stored list. Their votes change while their own replies do not.
  package var pollIDs: Set<String> = []

  /// False for a light refresh, which saves quota.
  package var isFull = true
  /// For the load of a light refresh: the list's stored entries by id, whose costly or ever-moving
  /// parts may be carried over. What is carried over keeps its fetch number.
  package var reusableEntries: [String: Draft]?

  package init(list: ListDefinition, pages: Int) {
    self.list = list
    self.pages = pages
  }
}
