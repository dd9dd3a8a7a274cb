import FoundationEssentials
import SyncSQLite

/// Entries can expire or be deleted from under a filter. That leaves gaps in its positions, until the
/// worker closes them. There are none before the filter's `whole_until`.
package enum Gaps {
  /// A position whose entry may have gone.
  package struct Suspect {
    package let position: Int
    package let expiry: Date
  }

  /// What stands in the listing for the entries that were deleted: each one's key, negated. One value for
  /// all would scatter the writes to its index.
  package static let marks: SQL = "SELECT entry FROM listing WHERE entry < 0"
  /// A `whole_until` for a filter that has such a mark.
  package static let afterDeletion = Date(unixSeconds: 1)
  /// One for when any entry may be hidden, whatever its times say.
  package static let anywhere = Date(unixSeconds: 0)
}

extension Connection {
  /// Its last position, with any gaps.
  package func length(ofList list: Int) throws -> Int {
    try int("SELECT max(last_position) FROM run WHERE list = \(list)") ?? 0
  }

  /// For a filter that is no longer whole, in its order. All of its gaps are among them.
  package func suspects(on filter: Int, wholeUntil: Date, at now: Date) throws -> [Gaps.Suspect] {
    let places: SQL =
      wholeUntil == Gaps.anywhere
      ? "ordered_listing AS place WHERE list = \(filter)"
      : """
      (SELECT entry AS key FROM expiries WHERE time <= \(now) UNION \(Gaps.marks))
        CROSS JOIN entry_positions AS place ON entry = key AND list = \(filter)
      """
    let sql: SQL = """
      SELECT position, coalesce((SELECT expires_at FROM entry WHERE key = place.entry), 0) AS expiry
      FROM \(places) ORDER BY position
      """
    return try rows(sql) { try Gaps.Suspect(position: $0["position"], expiry: $0["expiry"]) }
  }
}
