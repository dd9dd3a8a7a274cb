/// A kind of origin. A source reads its own config, offers lists, and loads them through a
/// `Fetcher`. It sees neither the store nor the clock: all that it knows is in its request.
package protocol Source: Sendable {
  static var traits: SourceTraits { get }

  init(_ config: ConfigValue) throws

  var lists: [ListDefinition] { get }

  func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch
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
}
