import SyncCache
import SyncCore
internal import SyncSQLite

/// What a source was like when the cache last saw its config.
package struct SourceTable {
  package struct Terms: Sendable, Equatable {
    package let type: String
    package let every: Duration
    /// Then `every` is only the mean for the lists that have one.
    package let allowsRhythms: Bool
    package let maxAge: Duration

    /// Durations are cut to whole seconds, as they are stored.
    package init(type: String, every: Duration, allowsRhythms: Bool, maxAge: Duration) {
      self.type = type
      self.every = .seconds(every.wholeSeconds)
      self.allowsRhythms = allowsRhythms
      self.maxAge = .seconds(maxAge.wholeSeconds)
    }
  }

  let db: Connection

  /// Also those that have left the config.
  package func names() throws -> [String] {
    try db.texts("SELECT name FROM source")
  }

  package func terms(of name: String) throws -> Terms? {
    let sql: SQL = "SELECT type, every, allows_rhythms, max_age FROM source WHERE name = \(name)"
    return try db.first(sql) { row in
      Terms(
        type: try row["type"],
        every: .seconds(try row["every"] as Int),
        allowsRhythms: try row["allows_rhythms"],
        maxAge: .seconds(try row["max_age"] as Int))
    }
  }

  /// By name, without the filters, whose times are those of their members.
  package func maxAges() throws -> [String: Duration] {
    let sources: [(String, Duration)] = try db.rows(
      "SELECT name, max_age FROM source WHERE type != 'filter'"
    ) { try ($0["name"], .seconds($0["max_age"] as Int)) }
    return Dictionary(sources) { first, _ in first }
  }

  /// Adds the source if it is new.
  package func setTerms(_ terms: Terms, of name: String) throws {
    try db.run(
      """
      INSERT INTO source (name, type, every, allows_rhythms, max_age, first_name)
      VALUES (
        \(name), \(terms.type), \(terms.every), \(terms.allowsRhythms), \(terms.maxAge),
        (SELECT hex(randomblob(8)) FROM source WHERE first_name = \(name)))
      ON CONFLICT (name) DO UPDATE
      SET type = excluded.type, every = excluded.every, allows_rhythms = excluded.allows_rhythms,
        max_age = excluded.max_age
      """)
  }

  package func setFetchable(_ fetchable: Fetchable, of name: String) throws {
    let value = fetchable.rawValue
    try db.run(
      "UPDATE source SET fetches = \(value) WHERE name = \(name) AND fetches IS NOT \(value)")
  }

  /// What its entries' identities are made of. It outlasts a change of name, and a new source that
  /// takes the old name gets another.
  package func firstName(of name: String) throws -> String {
    try db.text("SELECT first_name FROM source WHERE name = \(name)") ?? name
  }

  /// Hides all sources but these.
  package func setConfigured(_ names: [String]) throws {
    let changedCount = try db.run(
      "UPDATE source SET is_removed = NOT is_removed WHERE is_removed = (name IN \(names))")
    if changedCount > 0 { try SettingTable(db: db).scheduleExpiry() }
  }

  /// Those that have left the config, and of which nothing is left.
  package func namesOfEnded() throws -> [String] {
    try db.texts(
      """
      SELECT name FROM removed_sources AS removed
      WHERE NOT EXISTS (SELECT 1 FROM list WHERE source = removed.name)
        AND NOT EXISTS (SELECT 1 FROM entry_content WHERE source = removed.name)
      """)
  }

  /// For when all that the source has stored is within it.
  package func setMaxAge(_ maxAge: Duration, of name: String) throws {
    try db.run("UPDATE source SET max_age = \(maxAge) WHERE name = \(name)")
  }

  /// Until this has ended, their lists are not due, and any pruning goes on with it.
  package func beginClearing(_ names: [String]) throws {
    try db.run("UPDATE source SET is_being_cleared = 1 WHERE name IN \(names)")
    try SettingTable(db: db).schedulePruning()
  }

  package func namesBeingCleared() throws -> [String] {
    try db.texts("SELECT name FROM source WHERE is_being_cleared")
  }

  /// Forgets its API key, unless a job has stored something under it in the meantime.
  package func endClearing(_ name: String) throws {
    try db.run("UPDATE source SET is_being_cleared = 0 WHERE name = \(name)")
    try db.run(
      """
      UPDATE source SET key_digest = NULL WHERE name = \(name)
        AND NOT EXISTS (SELECT 1 FROM entry_content WHERE source = \(name))
      """)
  }

  /// The least `max_age` or `keep`.
  package func shortestLifetime() throws -> Duration? {
    let sql: SQL = """
      SELECT min(time) FROM (
        SELECT max_age AS time FROM source UNION SELECT duration FROM keeping WHERE duration > 0)
      """
    return try db.int(sql).map { .seconds($0) }
  }

  package func delete(_ name: String) throws {
    try db.run("DELETE FROM keeping WHERE source = \(name)")
    try db.run("DELETE FROM source WHERE name = \(name)")
  }
}
