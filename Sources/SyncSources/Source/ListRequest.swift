import FoundationEssentials

/// What the engine wants of a list.
package struct ListRequest: Sendable {
  package enum Part: Sendable {
    case top
    /// What follows a `Batch.cursor`. `heldIDs` are on the list already, in their order.
    case next(cursor: String, heldIDs: [String])
    /// The top, in the order that a stream has announced.
    case announced(order: [String])
  }

  package let list: ListDefinition
  package var part = Part.top
  package var pages: Int
  /// How the ids of the stored list start.
  package var idPrefix = ""
  /// The last `Batch.state` that the source has given for this list.
  package var state: String?
  /// The list is stored, as it is now defined.
  package var isLoaded = false
  /// The stored list is still just what that batch has made it.
  package var isAsLastLoaded = false
  /// Set if an earlier release may have ended the list early: when that last read it.
  package var backlogEnd: Date?
  /// A person has asked for it, and so wants everything checked.
  package var isByHand = false
  /// False for a light refresh, which saves quota.
  package var isFull = true
  /// That of the whole cache, in bytes.
  package var maxSize = Int.max

  package init(list: ListDefinition, pages: Int) {
    self.list = list
    self.pages = pages
  }

  /// Nil for the top of the list.
  package var cursor: String? {
    if case .next(let cursor, _) = part { cursor } else { nil }
  }

  var heldIDs: [String] {
    if case .next(_, let ids) = part { ids } else { [] }
  }
}
