import SyncCore
internal import SyncSQLite

/// What a source was like when the cache last saw its config.
package struct SourceTable {
  package struct Terms: Sendable, Equatable {
    package let type: String
    package let every: Duration
    package let maxAge: Duration

    /// Durations are cut to whole seconds, as they are stored.
    package init(type: String, every: Duration, maxAge: Duration) {
      self.type = type
      self.every = .seconds(every.wholeSeconds)
      self.maxAge = .seconds(maxAge.wholeSeconds)
    }
  }

  let db: Connection

  package func names() throws -> [String] {
    try db.texts("SELECT name FROM source")
  }

  package func terms(of name: String) throws -> Terms? {
    try db.first("SELECT type, every, max_age FROM source WHERE name = \(name)") { row in
      Terms(
        type: try row["type"],
        every: .seconds(try row["every"] as Int),
        maxAge: .seconds(try row["max_age"] as Int))
    }
  }

  /// Adds the source if it is new.
  package func setTerms(_ terms: Terms, of name: String) throws {
    try db.run(
      """
      INSERT INTO source (name, type, every, max_age)
      VALUES (\(name), \(terms.type), \(terms.every), \(terms.maxAge))
      ON CONFLICT (name) DO UPDATE
      SET type = excluded.type, every = excluded.every, max_age = excluded.max_age
      """)
  }

  /// A digest of the headers under which the stored data was fetched.
  package func account(of name: String) throws -> String? {
    try db.text("SELECT account FROM source WHERE name = \(name)")
  }

  package func setAccount(_ account: String, of name: String) throws {
    try db.run(
      "UPDATE source SET account = \(account) WHERE name = \(name) AND account IS NOT \(account)")
  }

  package func forgetCredentials(of name: String) throws {
    try db.run("UPDATE source SET account = NULL, key_digest = NULL WHERE name = \(name)")
  }

  package func shortestMaxAge() throws -> Duration? {
    try db.int("SELECT min(max_age) FROM source").map { .seconds($0) }
  }

  package func delete(_ name: String) throws {
    try db.run("DELETE FROM source WHERE name = \(name)")
  }
}
