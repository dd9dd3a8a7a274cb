/// A kind of origin. A source reads its own config, offers lists, and loads them through a
/// `Fetcher`. It sees neither the database nor the clock.
package protocol Source: Sendable {
  static var traits: SourceTraits { get }

  init(_ config: ConfigValue) throws

  var lists: [ListDefinition] { get }

  /// What its config allows, but the user probably does not want.
  var advice: [String] { get }

  /// What some costly part of its config will take, for a person to read.
  func cost(every: Duration) -> String?

  /// Nil if the origin still has the list just as it is stored.
  func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch?
}

extension Source {
  package var advice: [String] { [] }

  package func cost(every: Duration) -> String? { nil }
}

/// A source that can load one entry without its list.
package protocol SingleEntrySource: Source {
  /// Nil if the origin does not have it.
  func loadEntry(id: String, withThread: Bool, through fetcher: any Fetcher) async throws -> Draft?
}

/// A source whose origin announces changes between polls.
package protocol StreamingSource: SingleEntrySource {
  var streams: [LiveStream] { get }
}

/// What is the same for all sources of a type.
package struct SourceTraits: Sendable {
  /// The value of `type` in the config.
  package let type: String
  /// The config keys besides those that all sources have.
  package let keys: [String]
  package var every = Duration.minutes(30)
  package var connections = 6
  /// Added to the User-Agent.
  package var agentComment: String?
  /// The longest that the origin allows its data to be kept after a full refresh.
  package var retention: Duration?
  /// Without it, the source has none of the keys on fetching that the others share.
  package var fetches = true
}
