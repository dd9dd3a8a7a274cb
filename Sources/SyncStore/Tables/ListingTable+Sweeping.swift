import FoundationEssentials
internal import SyncSQLite

// The rows that closed lists leave behind. No reader sees them, so they can go a few at a time.
extension ListingTable {
  package struct Place: Sendable {
    fileprivate let list: Int
    fileprivate let slot: Int
  }

  /// Each list's last row first.
  package func placesOnClosedLists(at now: Date) throws -> [Place] {
    let sql: SQL = """
      SELECT list, slot FROM list CROSS JOIN listing ON listing.list = list.key
      WHERE \(Self.isClosed(at: now)) ORDER BY list.key DESC, slot DESC
      """
    return try db.rows(sql) { try Place(list: $0["list"], slot: $0["slot"]) }
  }

  /// Spares a list that has been loaded again in the meantime.
  package func sweep(_ places: some Sequence<Place>, at now: Date) throws {
    let firstSlots = Dictionary(places.map { ($0.list, $0.slot) }, uniquingKeysWith: min)
    for (list, slot) in firstSlots {
      guard
        try db.exists("SELECT 1 FROM list WHERE key = \(list) AND \(Self.isClosed(at: now))")
      else { continue }
      try ListTable(db: db).settleTimes(lentBy: list, fromSlot: slot)
      let rows: SQL = "FROM listing WHERE list = \(list) AND slot >= \(slot)"
      let entries = try db.ints("SELECT entry \(rows) AND slot > 0")
      let attachments = try db.ints("SELECT entry \(rows) AND slot < 0")
      try db.run("DELETE \(rows)")
      try sweepOrder(of: list, by: entries.count)
      try EvaluationTable(db: db).forget(list)
      try EvaluationTable(db: db).noteChange(of: entries)
      if try db.exists("SELECT 1 FROM shown_lists WHERE key = \(list) AND due_at NOTNULL") {
        try EntryTable(db: db).setHome(of: entries + attachments, to: list)
      }
      if try isForgotten(list) {
        try expireIfUnlisted(entries + attachments)
      } else if let terms = try KeptTable(db: db).terms(of: list) {
        try KeptTable(db: db).keep(entries, on: terms, at: now)
      }
      try EntryTable(db: db).noteWhichAreLoose(among: entries)
    }
  }

  /// The runs stay to the end, since a filter may still go by the positions of what is left.
  private func sweepOrder(of list: Int, by count: Int) throws {
    guard try db.exists("SELECT 1 FROM listing WHERE list = \(list) AND slot > 0") else {
      try setRuns([], of: list)
      return try setPlaces(upTo: 0, of: list)
    }
    try db.run(
      """
      DELETE FROM place WHERE list = \(list)
        AND position > (SELECT max(position) FROM place WHERE list = \(list)) - \(count)
      """)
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
