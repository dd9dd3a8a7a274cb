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
      guard try isFormat2OrLater, let list = try storedList(name, at: now) else { return nil }
      guard let cursor else { return try firstBatch(of: list, instance: instance, at: now) }
      let rows = try cursor.unread(in: instance).map { range in
        let isUnread: SQL = "seq BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        return try log(of: list, where: "\(isUnread) AND arrived_at NOTNULL", at: now)
      }
      return ArrivalBatch(
        list: list.summary, arrivals: rows.joined().compactMap(\.arrival),
        cursor: cursor.advanced(
          over: rows.map { $0.map { ($0.seq, $0.arrival != nil) } }, in: instance))
    }
  }

  private func firstBatch(of list: StoredList, instance: String, at now: Date) throws
    -> ArrivalBatch?
  {
    guard list.summary.freshness != .expired else { return nil }
    let rows = list.summary.isReadable ? try log(of: list, where: "is_on_list", at: now) : []
    let last = try int("SELECT max(seq) FROM arrival_log WHERE list = \(list.key)")
    return ArrivalBatch(
      list: list.summary, arrivals: rows.compactMap(\.arrival),
      cursor: ArrivalCursor(seq: last ?? 0, fileInstance: instance))
  }

  /// An entry whose link had arrived before has only the time in its `seq`.
  private func log(of list: StoredList, where condition: SQL, at now: Date) throws -> [LogRow] {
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
