import SyncCache
import SyncCore
import SyncHTTP

/// A kind of origin. A source reads its own config and turns requests into entries through a `Fetcher`.
/// It sees neither the store nor the clock.
package protocol Source: Sendable {
  static var traits: SourceTraits { get }

  init(_ config: ConfigValue) throws

  var lists: [ListPlan] { get }
  /// Set if requests are rationed by the day.
  var quota: QuotaTerms? { get }
  /// The event streams that announce changes between polls.
  var streams: [LiveStream] { get }

  func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch
  /// One entry on demand. Nil if the origin does not have it.
  func entry(id: String, withThread: Bool, fetcher: Fetcher) async throws -> Draft?
}

extension Source {
  package var quota: QuotaTerms? { nil }
  package var streams: [LiveStream] { [] }

  package func entry(id: String, withThread: Bool, fetcher: Fetcher) async throws -> Draft? {
    throw Failure(
      .missing, "a \(Self.traits.type) source cannot fetch a single entry; refresh its list instead"
    )
  }
}

/// All types of source. A new one is a folder and a line here.
package let sourceCatalogue: [any Source.Type] = [
  HackerNewsSource.self,
  YouTubeSource.self,
  FeedSource.self,
  JSONSource.self,
  URLsSource.self,
]

package struct SourceTraits: Sendable {
  /// The value of `type` in the config.
  package let type: String
  /// The config keys besides those that all sources have.
  package let keys: [String]
  package var every = Duration.minutes(30)
  package var connections = 6
  /// Added to the User-Agent.
  package var agentComment: String?
}

/// A daily allowance of requests, and the conditions that come with it.
package struct QuotaTerms: Sendable {
  /// Nil if the source has no key, and so makes no rationed request.
  package var key: String?
  /// The config says outright that there is no key.
  package var isKeyDeclined = false
  package var dailyLimit: Int
  package var isNotModifiedFree = false
  /// The time between thorough refreshes; see `PageRequest.isThorough`.
  package var thoroughEvery: Duration
  /// The longest that data may be kept after a thorough refresh.
  package var retention: Duration
}

/// A list that a source offers.
package struct ListPlan: Sendable {
  /// What follows the source's name and a slash; empty for a source's only list.
  package let key: String
  package var title: String?
  /// All that decides the content. When it changes, the list is refreshed at once. Only a digest is stored.
  package var definition = ""
  /// The URL that the user gave for this list; see `Redirects`.
  package var home: WebURL?
  package var pageSize = 30
  package var pages = 1
  /// If set, the list is not fetched: it holds the newest entries of these other lists.
  package var mergedKeys: [String]?
  /// The saved responses that each refresh revalidates.
  package var responseCount = 1
  /// The quota units of an ordinary refresh, and what a thorough one adds.
  package var cost = (ordinary: 0, thorough: 0)

  static func latest(of lists: [ListPlan]) -> ListPlan {
    let keys = lists.map(\.key)
    return ListPlan(
      key: "latest", title: "Latest", definition: "\(keys)", mergedKeys: keys, responseCount: 0)
  }
}
