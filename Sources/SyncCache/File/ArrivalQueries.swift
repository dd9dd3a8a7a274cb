import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  /// Nil if the list is unknown, or there is no cursor and the list has expired: its entries do not
  /// arrive again when it comes back, so they are shown then.
  func arrivals(
    on name: String, after cursor: ArrivalCursor?, instance: String, at now: Date
  ) throws -> ArrivalBatch? {
    try snapshot {
      guard try isFormat2OrLater, let list = try storedList(name, at: now) else { return nil }
      if let cursor {
        let isNew: SQL = "seq > \(cursor.lastSeen(in: instance)) AND arrived_at NOTNULL"
        let arrivals = try arrivals(on: list.key, where: isNew, at: now)
        let next = arrivals.last.map { ArrivalCursor(seq: $0.seq, fileInstance: instance) }
        return ArrivalBatch(list: list.summary, arrivals: arrivals, cursor: next ?? cursor)
      }
      guard list.summary.freshness != .expired else { return nil }
      let isLoaded = list.summary.isReadable
      let last = try int("SELECT max(seq) FROM arrival_log WHERE list = \(list.key)")
      return ArrivalBatch(
        list: list.summary,
        arrivals: isLoaded ? try arrivals(on: list.key, where: "is_on_list", at: now) : [],
        cursor: ArrivalCursor(seq: last ?? 0, fileInstance: instance))
    }
  }

  private func arrivals(on list: Int, where condition: SQL, at now: Date) throws -> [Arrival] {
    let sql: SQL = """
      SELECT seq, coalesce(arrived_at, seq / 1000000) AS arrived_at, \(Entry.columns)
      FROM arrival_log CROSS JOIN entry ON entry.key = arrival_log.entry
      WHERE list = \(list) AND \(condition) AND entry.expires_at > \(now) ORDER BY seq
      """
    return try rows(sql) { row in
      try Arrival(entry: Entry(row), seq: row["seq"], arrivedAt: row["arrived_at"])
    }
  }
}
