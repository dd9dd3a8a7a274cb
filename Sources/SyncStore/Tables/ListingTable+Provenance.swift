internal import SyncSQLite

extension ListingTable {
  /// What tells an entry from another with the same link.
  package struct Provenance {
    /// The fetched list that it comes from.
    package let origin: Int
    package let title: String?
    /// That list gives the link to another entry too.
    package let isLinkRepeated: Bool

    package init(origin: Int, title: String?, isLinkRepeated: Bool) {
      self.origin = origin
      self.title = title
      self.isLinkRepeated = isLinkRepeated
    }
  }

  /// For a row of `entry_state`: a fetched list that has the entry, or had it last.
  static let origin: SQL = """
    coalesce(
      (SELECT min(list) FROM listing JOIN shown_lists AS holder ON holder.key = list
        WHERE entry = entry_state.key AND due_at NOTNULL), home, 0)
    """

  /// By the keys of some entries, each of which has a link.
  package func provenances(of keys: [Int]) throws -> [Int: Provenance] {
    guard !keys.isEmpty else { return [:] }
    let sql: SQL = """
      SELECT key, \(Self.origin) AS origin, title, link
      FROM entry_state CROSS JOIN entry_content USING (key) WHERE key IN \(keys)
      """
    let entries: [(key: Int, title: String?, offer: Offer)] = try db.rows(sql) {
      try ($0["key"], $0["title"], Offer(origin: $0["origin"], link: $0["link"]))
    }
    var holders = Dictionary(grouping: entries, by: \.offer).mapValues { Set($0.map(\.key)) }
    let listed: SQL = """
      SELECT key, link, list FROM entry_state CROSS JOIN listing ON entry = key
      WHERE link IN \(entries.map(\.offer.link).unique()) AND +slot > 0
      """
    try db.forEachRow(listed) { row in
      try holders[Offer(origin: row["list"], link: row["link"])]?.insert(row["key"])
      return true
    }
    var provenances: [Int: Provenance] = [:]
    for (key, title, offer) in entries {
      provenances[key] = Provenance(
        origin: offer.origin, title: title, isLinkRepeated: holders[offer]?.count != 1)
    }
    return provenances
  }
}

private struct Offer: Hashable {
  let origin: Int
  let link: Int
}
