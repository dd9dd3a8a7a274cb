import SyncCore

/// The settings of the cache as a whole. The database remembers them, for commands that run under
/// no config.
package struct Limits: Sendable, Equatable {
  package var maxAge = Duration.days(7)
  package var maxResponses = 1000
  package var maxEntries: Int?
  package var maxSize = 256_000_000
  package var maxBody = 16_000_000
  /// Another program, such as Litestream, checkpoints the database.
  package var hasExternalCheckpoints = false

  package init() {}
}
