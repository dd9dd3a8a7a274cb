import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  /// `arrival` is nil if the entry is not cached.
  private typealias LogRow = (seq: Int, arrival: Arrival?)

  /// Nil if the list is unknown, or there is no cursor and the list has expired: its entries do not
  /// arrive again when it comes back, so they are shown then.
  func arrivals(
    on name: String, after cursor: ArrivalCursor?, instance: String, at now: Date
  ) throws -> ArrivalBatch? {
    try snapshot {
      guard let list = try storedList(name, at: now) else { return nil }
      let log = Self.logName(of: list.key, in: instance)
      guard let cursor else { return try firstBatch(of: list, log: log, at: now) }
      let rows = try cursor.unread(in: log).map { range in
        let isUnread: SQL = "seq BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        return try logRows(of: list, where: "\(isUnread) AND arrived_at NOTNULL", at: now)
      }
      return ArrivalBatch(
        list: list.summary, arrivals: rows.joined().compactMap(\.arrival),
        cursor: cursor.advanced(
          over: rows.map { $0.map { ($0.seq, $0.arrival != nil) } }, in: log),
        unread: cursor.unread(in: log))
    }
  }

  func cursor(atEndOf name: String, instance: String) throws -> ArrivalCursor? {
    let sql: SQL = """
      SELECT key, (SELECT max(seq) FROM arrival WHERE list = key) AS seq,
        (SELECT value FROM setting WHERE key = 'last_arrival') AS last_of_any_list
      FROM shown_lists WHERE name = \(name)
      """
    return try first(sql) { row in
      guard let seq: Int = try row["seq"] else {
        // It may yet take over from another list, whose log is then its own.
        return ArrivalCursor(after: try row["last_of_any_list"] as Int? ?? 0)
      }
      return try ArrivalCursor(seq: seq, log: Self.logName(of: row["key"], in: instance))
    }
  }

  static func logName(of list: Int, in instance: String) -> String {
    "\(instance)L\(list)"
  }

  private func firstBatch(of list: StoredList, log: String, at now: Date) throws
    -> ArrivalBatch?
  {
    guard list.summary.freshness != .expired else { return nil }
    let present = list.summary.isReadable ? try logRows(of: list, where: "is_on_list", at: now) : []
    // The cursor passes every row, except those that are missing only because their origin is away.
    let sql: SQL = """
      SELECT seq, NOT (is_on_list OR is_cut_off) OR EXISTS (
        SELECT 1 FROM entry WHERE key = arrival_log.entry AND expires_at > \(now)) AS is_passed
      FROM arrival_log WHERE list = \(list.key) ORDER BY seq
      """
    let all: [(seq: Int, isRead: Bool)] = try rows(sql) { try ($0["seq"], $0["is_passed"]) }
    let arrivals = present.compactMap(\.arrival)
    let shown = Set(arrivals.map(\.seq))
    let unread = all.split { $0.isRead && !shown.contains($0.seq) }
    return ArrivalBatch(
      list: list.summary, arrivals: arrivals,
      cursor: ArrivalCursor(seq: 0, log: log).advanced(over: [all], in: log),
      unread: unread.compactMap(ArrivalCursor.range(of:)))
  }

  /// An entry whose link had arrived before has only the time in its `seq`.
  private func logRows(of list: StoredList, where condition: SQL, at now: Date) throws -> [LogRow] {
    let sql: SQL = """
      SELECT seq, entry.key NOTNULL AS is_cached, \(Entry.columns),
        coalesce(arrived_at, seq / 1000000) AS arrived_at
      FROM arrival_log
        LEFT JOIN entry ON entry.key = arrival_log.entry AND entry.expires_at > \(now)
      WHERE list = \(list.key) AND \(condition) ORDER BY seq
      """
    return try rows(sql) { row in
      let seq: Int = try row["seq"]
      guard try row["is_cached"] else { return (seq, nil) }
      return (seq, try Arrival(entry: Entry(row), seq: seq, arrivedAt: row["arrived_at"]))
    }
  }
}
