import FoundationEssentials
import SyncCore
internal import SyncSQLite

// A list's rhythm is in its own row, which each refresh reads and writes anyway.
extension ListTable {
  /// Those of a source's lists that follow their rhythms. One that is failing follows its backoff.
  package func weights(of source: String) throws -> Weights {
    let sql: SQL = """
      SELECT CAST(total(weight) AS INTEGER) AS sum, count(weight) AS count FROM shown_lists
      WHERE source = \(source) AND wanted_size ISNULL AND failures = 0
      """
    let weights = try db.first(sql) { row in
      Weights(sum: Double(millionths: try row["sum"]), count: try row["count"])
    }
    return weights ?? Weights()
  }

  /// Makes each of those lists due no later than one interval after its last attempt.
  package func bringRhythmsForward(of source: String, every interval: Duration) throws {
    try db.run(
      """
      UPDATE list SET due_at = attempted_at + \(interval)
      WHERE source = \(source) AND weight NOTNULL AND failures = 0
        AND due_at > attempted_at + \(interval)
      """)
  }
}

extension Rhythm {
  static let columns: SQL = "looked_at, posts_per_day, watched_time, beat, weight, posts_by_slot"

  /// Nil if there is none, or it is damaged. It is then learnt anew.
  init?(_ row: Row) throws {
    guard let lookedAt: Date = try row["looked_at"] else { return nil }
    self.init(lookedAt: lookedAt)
    postsPerDay = Double(millionths: try row["posts_per_day"])
    watchedTime = .seconds(try row["watched_time"] as Int)
    beat = try row["beat"]
    weight = try (row["weight"] as Int?).map(Double.init(millionths:))
    postsBySlot = try row["posts_by_slot"]
    guard postsBySlot.count == Self.slotCount, postsPerDay >= 0, watchedTime > .zero else {
      return nil
    }
  }

  /// For an UPDATE of its list.
  static func assignments(of rhythm: Rhythm?) -> SQL {
    guard let rhythm else { return "looked_at = NULL, weight = NULL, posts_by_slot = NULL" }
    return """
      looked_at = \(rhythm.lookedAt),
      posts_per_day = \(rhythm.postsPerDay.millionths),
      watched_time = \(rhythm.watchedTime),
      beat = \(rhythm.beat),
      weight = \(rhythm.weight?.millionths),
      posts_by_slot = \(rhythm.postsBySlot)
      """
  }
}

extension Double {
  fileprivate init(millionths: Int) {
    self = Double(millionths) / 1e6
  }

  fileprivate var millionths: Int { Int(clamping: (self * 1e6).rounded()) }
}
