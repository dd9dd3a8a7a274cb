import SyncCore
import SyncSQLite
import SyncSources

/// The settings of the cache as a whole. The database remembers them, for commands that run under no config.
package struct Limits: Sendable, Equatable {
  package var maxAge = Duration.days(7)
  package var maxResponses = 1000
  package var maxEntries = 1000
  package var maxSize = 256_000_000
  package var maxBody = 16_000_000
  /// Another program, such as Litestream, checkpoints the database.
  package var hasExternalCheckpoints = false

  package init() {}

  init(_ root: ConfigValue) throws {
    let limits = root["limits"]
    try limits.members(allowed: ["max_age", "max_responses", "max_entries", "max_size", "max_body"])
    maxAge = try limits["max_age"].duration() ?? maxAge
    maxResponses = try limits["max_responses"].int(in: 0...1_000_000_000) ?? maxResponses
    maxEntries = try limits["max_entries"].int(in: 0...1_000_000_000) ?? maxEntries
    maxSize = try limits["max_size"].byteCount() ?? maxSize
    maxBody = try limits["max_body"].byteCount() ?? maxBody
    guard maxBody <= 900_000_000 else {
      throw limits["max_body"].mistake("at most 900MB, since SQLite limits a value's size")
    }
    hasExternalCheckpoints =
      try root["checkpoints"].choice(of: ["worker", "external"]) == "external"
  }
}

extension Connection {
  /// The limits that the database was last given; nil if it never was.
  func limits() throws -> Limits? {
    let pairs = try rows("SELECT key, value FROM setting WHERE key GLOB 'max_*'") {
      ($0.text(0) ?? "", $0.int(1) ?? 0)
    }
    let values = Dictionary(pairs) { first, _ in first }
    guard let maxAge = values["max_age"] else { return nil }
    var limits = Limits()
    limits.maxAge = .seconds(maxAge)
    limits.maxResponses = values["max_responses"] ?? limits.maxResponses
    limits.maxEntries = values["max_entries"] ?? limits.maxEntries
    limits.maxSize = values["max_size"] ?? limits.maxSize
    limits.maxBody = values["max_body"] ?? limits.maxBody
    limits.hasExternalCheckpoints = try hasExternalCheckpoints
    return limits
  }

  var hasExternalCheckpoints: Bool {
    get throws { try setting("external_checkpoints") { $0.bool(0) } ?? false }
  }

  func save(_ limits: Limits) throws {
    try set("max_age", to: limits.maxAge)
    try set("max_responses", to: limits.maxResponses)
    try set("max_entries", to: limits.maxEntries)
    try set("max_size", to: limits.maxSize)
    try set("max_body", to: limits.maxBody)
    try set("external_checkpoints", to: limits.hasExternalCheckpoints)
    try schedulePruning(ofExpiredData: true)
  }
}
