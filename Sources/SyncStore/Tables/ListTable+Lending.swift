import SyncCore
internal import SyncSQLite

// A list can lend its times to its entries, so that finding it unchanged writes one row however
// long it is. An entry borrows from one list at most, and only while it is on it. The view
// `entry_times` gives the later of its own times and its lender's.
extension ListTable {
  /// For a list whose entries have all just been confirmed with it. `entries` are those of them that
  /// may not borrow from it yet.
  package func lendTimes(of key: Int, to entries: [Int]) throws {
    var sharesEntries = false
    if !entries.isEmpty {
      try db.run("UPDATE entry_state SET lender = \(key) WHERE lender ISNULL AND key IN \(entries)")
      sharesEntries = try db.exists(
        "SELECT 1 FROM entry_state WHERE key IN \(entries) AND lender != \(key)")
    }
    try db.run(
      """
      UPDATE list SET fetch_number = coalesce(fetch_number, 0), shares_entries = \(sharesEntries)
      WHERE key = \(key)
      """)
  }

  /// Makes the borrowed times of some entries their own, as when they leave the list.
  package func settleTimes(lentBy key: Int, toEntries entries: [Int]) throws {
    guard !entries.isEmpty else { return }
    try settleTimes(lentBy: key, to: "SELECT value FROM json_each(\(SQL.array(entries)))")
  }

  /// Settles the times of all of its entries. It has to come before the list gets times that do not hold
  /// for them all.
  package func stopLending(_ key: Int) throws {
    guard try db.exists("SELECT 1 FROM list WHERE key = \(key) AND fetch_number NOTNULL")
    else {
      return
    }
    try settleTimes(lentBy: key, fromSlot: 1)
    try db.run("UPDATE list SET fetch_number = NULL WHERE key = \(key)")
  }

  /// The entries that a list's new times do not reach, and that have to be confirmed one by one.
  package func entriesThatDoNotBorrow(from key: Int) throws -> [Int] {
    try db.ints(
      """
      SELECT entry FROM list
        CROSS JOIN listing ON listing.list = list.key
        CROSS JOIN entry_state ON entry_state.key = listing.entry
      WHERE list.key = \(key) AND (shares_entries OR list.fetch_number ISNULL)
        AND slot > 0 AND lender IS NOT \(key)
      """)
  }

  package func lend(_ fetchNumber: FetchNumber, of key: Int) throws {
    try db.run(
      """
      UPDATE list SET fetch_number = \(fetchNumber.value)
      WHERE key = \(key) AND fetch_number NOTNULL
      """)
  }

  func settleTimes(lentBy key: Int, fromSlot slot: Int) throws {
    try settleTimes(
      lentBy: key, to: "SELECT entry FROM listing WHERE list = \(key) AND slot >= \(slot)")
  }

  /// For a list that is about to lose its times, and the entries that only it has. Other lists may
  /// rely on what the rest have borrowed.
  func settleTimes(ofSharedEntriesOf key: Int) throws {
    try settleTimes(
      lentBy: key,
      to: """
        SELECT own.entry FROM listing AS own
          CROSS JOIN listing AS other ON other.entry = own.entry AND other.list != own.list
          CROSS JOIN list ON list.key = other.list
        WHERE own.list = \(key) AND due_at NOTNULL
        """)
  }

  private func settleTimes(lentBy key: Int, to entries: SQL) throws {
    try db.run(
      """
      UPDATE entry_state SET
        (refreshed_at, used_at, stale_at, expires_at, fetch_number) = (
          SELECT refreshed_at, max(used_at, refreshed_at), stale_at, expires_at, fetch_number
          FROM entry_times WHERE key = entry_state.key),
        lender = NULL
      WHERE lender = \(key) AND key IN (\(entries))
      """)
  }
}
