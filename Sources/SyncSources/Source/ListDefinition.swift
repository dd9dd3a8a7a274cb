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
  /// What it asks its origin, by which it is known under another name. Only a digest of it is
  /// stored. Empty for a list that only goes with the others. For a filter, it is the rule by
  /// which it picks, without the members.
  package var requests = ""
  /// Set if it shares no entry with the source's other lists: how their ids start.
  package var idPrefix: String?
  /// Its entries are posts, which are known by their words under any id. The stored list keeps the
  /// `idPrefix` that it has begun with, whatever its address.
  package var hasPosts = false
  /// It changes mostly by getting new posts, whose times say when it is worth asking.
  package var hasRhythm = false
  /// The user has not chosen its key, so its address says more about which list it is.
  package var isKnownByAddress = false
  /// The URL that the user gave. Only its origin gets the source's headers.
  package var configuredURL: WebURL?
  /// Where its first requests go, if not there.
  package var firstURLs: [WebURL]?
  package var pageSize = 30
  /// Then `pageSize` holds only until a batch gives another.
  package var takesPageSizeFromOrigin = false
  package var pages = 1
  /// Then `pages` is only the most that it can have.
  package var isKeptWhole = false
  /// Its `Batch.state` is still true after its signature has changed, and after it has expired.
  package var keepsSourceState = false
  package var making = Making.fetched

  package var expectedPages: Int { isKeptWhole ? 1 : pages }

  static let latestKey = "latest"

  static func latest(of lists: [ListDefinition]) -> ListDefinition {
    let keys = lists.map(\.key)
    return ListDefinition(
      key: latestKey, title: "Latest", signature: "\(keys)", requests: latestKey,
      making: .newest(keys: keys))
  }
}
