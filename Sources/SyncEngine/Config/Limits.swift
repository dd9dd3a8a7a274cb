import SyncCore
import SyncSources
import SyncStore

extension Limits {
  private static let counts = 0...1_000_000_000
  private static let largestMaxBody = 900_000_000

  init(_ root: ConfigValue) throws {
    self.init()
    let limits = root["limits"]
    try limits.members(allowed: ["max_age", "max_responses", "max_entries", "max_size", "max_body"])
    maxAge = try limits["max_age"].duration() ?? maxAge
    maxResponses = try limits["max_responses"].int(in: Self.counts) ?? maxResponses
    maxEntries = try limits["max_entries"].int(in: Self.counts)
    maxSize = try limits["max_size"].byteCount() ?? maxSize
    maxBody = try limits["max_body"].byteCount() ?? maxBody
    guard maxBody <= Self.largestMaxBody else {
      throw limits["max_body"].mistake("at most 900MB, since SQLite limits a value's size")
    }
    let checkpointer = try root["checkpoints"].choice(of: ["worker", "external"])
    hasExternalCheckpoints = checkpointer == "external"
  }
}
