import FoundationEssentials
internal import SyncSQLite

// The rows that closed lists leave behind. No reader sees them, so they can go a few at a time.
extension ListingTable {
  package struct Place: Sendable {
    fileprivate let list: Int
    fileprivate let position: Int
  }

  /// Each list's last row first.
  package func placesOnClosedLists(at now: Date) throws -> [Place] {
    let sql: SQL = """
      SELECT list, position FROM list CROSS JOIN listing ON listing.list = list.key
      WHERE \(Self.isClosed(at: now)) ORDER BY list.key DESC, position DESC
      """
    return try db.rows(sql) { try Place(list: $0["list"], position: $0["position"]) }
  }

  /// Spares a list that has been loaded again in the meantime.
  package func sweep(_ places: some Sequence<Place>, at now: Date) throws {
    let firstPositions = Dictionary(places.map { ($0.list, $0.position) }, uniquingKeysWith: min)
    for (list, position) in firstPositions {
      guard
        try db.exists("SELECT 1 FROM list WHERE key = \(list) AND \(Self.isClosed(at: now))")
      else { continue }
      try ListTable(db: db).stopLending(list, fromPosition: position)
      let rows: SQL = "FROM listing WHERE list = \(list) AND position >= \(position)"
      let entries = try db.ints("SELECT entry \(rows) AND position > 0")
      let attachments = try db.ints("SELECT entry \(rows) AND position < 0")
      try db.run("DELETE \(rows)")
      if try db.exists("SELECT 1 FROM shown_lists WHERE key = \(list) AND due_at NOTNULL") {
        try EntryTable(db: db).setHome(of: entries + attachments, to: list)
      }
      if try isForgotten(list) {
        try expireIfUnlisted(entries + attachments)
      } else if let terms = try KeptTable(db: db).terms(of: list) {
        try KeptTable(db: db).keep(entries, on: terms, at: now)
      }
    }
  }

  private static func isClosed(at now: Date) -> SQL {
    "entry_count = 0 AND (expires_at ISNULL OR expires_at <= \(now) OR wanted_size NOTNULL)"
  }

  /// Whether a fetched list was cleared or left out, and so takes its entries along.
  private func isForgotten(_ list: Int) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM list
      WHERE key = \(list) AND due_at NOTNULL AND (expires_at ISNULL OR wanted_size NOTNULL)
      """)
  }

  /// They are hidden from then on, and any later pruning deletes them.
  private func expireIfUnlisted(_ entries: [Int]) throws {
    let isFetched = Self.isFetched("entry_state.key")
    let unlisted = try db.ints(
      """
      SELECT key FROM entry_state WHERE key IN \(entries) AND NOT \(isFetched)
        AND key NOT IN (SELECT entry FROM kept)
      """)
    try db.run("UPDATE entry_state SET expires_at = 0 WHERE key IN \(unlisted)")
    try FilterTable(db: db).withdraw(unlisted)
    try SettingTable(db: db).set(.nextExpiry, to: Date(unixSeconds: 0))
  }
}
