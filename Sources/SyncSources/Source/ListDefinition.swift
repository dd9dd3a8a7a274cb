import SyncHTTP

/// A list that a source offers.
package struct ListDefinition: Sendable {
  package enum Making: Sendable {
    case fetched
    /// Of the newest entries on the source's lists with these keys.
    case newest(keys: [String])
    case filtered(FilterRecipe)
  }

  /// What follows the source's name and a slash; empty for a source's only list.
  package let key: String
  package var title: String?
  /// All that decides the content. When it changes, the list is refreshed at once. Only a digest
  /// of it is stored.
  package var signature = ""
  /// If set, its key may change while it stays the same list, which its signature then tells.
  package var isKnownBySignature = false
  /// The URL that the user gave. Only its origin gets the source's headers.
  package var configuredURL: WebURL?
  /// Where its first requests go, if not there.
  package var firstURLs: [WebURL]?
  package var pageSize = 30
  /// Then `pageSize` holds only until a batch gives another.
  package var takesPageSizeFromOrigin = false
  package var pages = 1
  /// Its `Batch.sourceState` is still true after its signature has changed.
  package var keepsSourceState = false
  /// Each entry has a reply of its own, and may come as `Batch.Item.unchanged`.
  package var hasReplyPerEntry = false
  /// Some of its entries come with their comments.
  package var hasThreads = false
  package var making = Making.fetched

  static let latestKey = "latest"

  static func latest(of lists: [ListDefinition]) -> ListDefinition {
    let keys = lists.map(\.key)
    return ListDefinition(
      key: latestKey, title: "Latest", signature: "\(keys)", making: .newest(keys: keys))
  }
}
