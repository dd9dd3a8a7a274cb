import SyncCore

/// All types of source. A new one is a folder and a line here.
package let sourceCatalogue: [any Source.Type] = [
  HackerNewsSource.self,
  YouTubeSource.self,
  FeedSource.self,
  JSONSource.self,
  URLsSource.self,
  FilterSource.self,
]

/// The `sources` of a config that gives none.
package let defaultSources: JSON = ["hn": ["type": HackerNewsSource.traits.type] as JSON]
