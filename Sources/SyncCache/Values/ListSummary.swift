import FoundationEssentials

/// How current a list is. These four are all that there will be.
public enum Freshness: String, Sendable {
  /// The list is configured, but no refresh has succeeded yet.
  case neverLoaded = "never_loaded"
  /// The origin confirmed it recently.
  case fresh
  /// A refresh is overdue. The list is still served.
  case stale
  /// The list is too old to be served.
  case expired
}

/// A list's state at the time of the read, without its entries.
public struct ListSummary: Sendable, Hashable {
  /// As in `hn/top`.
  public let name: String
  /// The name of the source in the worker's config. A filter's entries each have their own.
  public let source: String
  /// The name to show.
  public let title: String?
  /// Grows when the content or the order changes, and only then.
  public let revision: Int
  /// The number of entries that can be read; zero once the list has expired.
  public internal(set) var entryCount: Int
  /// The number of entries on each page of `CacheReader.list(_:page:)`.
  public let pageSize: Int
  /// Whether `WorkerRequest.more(_:)` can add a page.
  public let hasMore: Bool
  /// When the origin last confirmed the list.
  public let refreshedAt: Date?
  /// When the list turns stale, unless it is refreshed.
  public let staleAt: Date?
  /// When the list expires, unless it is refreshed.
  public let expiresAt: Date?
  /// When the worker next plans to refresh it; nil for a list that is made of others.
  public let nextRefreshAt: Date?
  /// The time between its refreshes at present, on average; nil for a list that is made of others,
  /// or was never loaded.
  public let refreshInterval: Duration?
  /// Why the last refresh failed, if it did.
  public let lastError: String?
  /// How current the list is.
  public internal(set) var freshness: Freshness = .neverLoaded

  /// Whether there is anything to serve.
  package var isReadable: Bool { freshness == .fresh || freshness == .stale }

  mutating func updateFreshness(at now: Date) {
    guard let staleAt, let expiresAt else { return }
    if now >= expiresAt {
      freshness = .expired
      entryCount = 0
    } else if now >= staleAt {
      freshness = .stale
    } else {
      freshness = .fresh
    }
  }
}
