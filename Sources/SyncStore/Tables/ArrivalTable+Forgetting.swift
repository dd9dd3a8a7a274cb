import FoundationEssentials
internal import SyncSQLite

// Keeping the memory bounded. But for `clear`, a row stays while its entry is stored, since a
// reader may not have seen it yet.
extension ArrivalTable {
  package enum Reason: Sendable {
    case ended(at: Date)
    /// Any whose entry is no longer stored.
    case lackOfRoom
    /// These lists were cleared, and have not been loaded since.
    case clearedLists([Int])
    /// Also on filters.
    case clearedSources([String])
  }

  package struct Place: Sendable {
    fileprivate let list: Int
    fileprivate let seq: Int
  }

  static let hasNoEntry: SQL = """
    NOT EXISTS (
      SELECT 1 FROM entry_state WHERE key = arrival.entry AND identity = arrival.identity)
    """

  /// The rows that may go for a reason, without as many as are spared of those that would be
  /// remembered longest. They are in the order of the table, whose pages they share.
  package func places(for reason: Reason, sparing count: Int = 0) throws -> [Place] {
    guard try db.number("SELECT count(*) FROM arrival") > count else { return [] }
    let sql: SQL = """
      SELECT list, seq FROM (
        SELECT list, seq FROM arrival
        WHERE \(Self.scope(of: reason)) AND \(Self.condition(for: reason))
        ORDER BY forget_at NOTNULL, forget_at DESC, seq DESC LIMIT -1 OFFSET \(count))
      ORDER BY list, seq
      """
    return try db.rows(sql) { try Place(list: $0["list"], seq: $0["seq"]) }
  }

  /// Spares the rows for which the reason no longer holds.
  package func forget(_ places: some Sequence<Place>, for reason: Reason) throws {
    for (list, places) in Dictionary(grouping: places, by: \.list) {
      try db.run(
        """
        DELETE FROM arrival
        WHERE list = \(list) AND seq IN \(places.map(\.seq)) AND \(Self.condition(for: reason))
        """)
    }
  }

  /// The part of a reason that cannot cease to hold.
  private static func scope(of reason: Reason) -> SQL {
    switch reason {
    case .ended, .lackOfRoom: "1"
    case .clearedLists(let lists): "list IN \(lists)"
    case .clearedSources(let sources):
      "origin IN (SELECT key FROM list WHERE source IN \(sources))"
    }
  }

  private static func condition(for reason: Reason) -> SQL {
    switch reason {
    case .ended(let now): "forget_at <= \(now) AND \(hasNoEntry)"
    case .lackOfRoom, .clearedSources: hasNoEntry
    case .clearedLists: "(SELECT expires_at FROM list WHERE key = arrival.list) ISNULL"
    }
  }
}
