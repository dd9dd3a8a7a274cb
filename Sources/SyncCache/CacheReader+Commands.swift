import SyncCore
import SyncSQLite

// What the commands ask of a reader beyond its public methods.
extension CacheReader {
  /// Nil if there is no cache yet.
  package func listsIfCacheExists() throws -> [ListSummary]? {
    try query { connection in try connection.snapshot { try connection.lists(at: clock.now) } }
  }

  /// Nil if there is no cache yet.
  package func sourceNames() throws -> [String]? {
    try query { try $0.texts("SELECT name FROM source WHERE NOT is_removed") }
  }

  /// The path of the config that fills the cache, if there is one.
  package func owningConfig() throws -> String? {
    try query(inAnyFormat: true) { try $0.text("SELECT value FROM setting WHERE key = 'config'") }
  }

  /// That of the filters in the config that the worker has last taken.
  package func filterDigest() throws -> String? {
    try query { try $0.text("SELECT value FROM setting WHERE key = 'filters'") }
  }

  /// Writes one consistent state of the cache to a file that `prepare` leaves empty, and may do so
  /// more than once. Returns false if there is no cache yet.
  package func copy(
    to path: String, reportedAs name: String, prepare: () throws -> Void
  ) throws -> Bool {
    let isCopied = try query(inAnyFormat: true) { connection in
      try prepare()
      do {
        try connection.run("VACUUM INTO \(path)")
      } catch let error as SQLiteError where error.isOutOfSpace {
        throw Failure(.cache, "cannot write \(name): \(error)")
      }
      return true
    }
    return isCopied ?? false
  }

  /// Nil until a worker has said.
  package func fetchable(from source: String) throws -> Fetchable? {
    try query { try $0.text("SELECT fetches FROM source WHERE name = \(source)") }
      .flatMap(Fetchable.init)
  }
}
