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

  /// By the keys of some entries. `checksum` tells which URLs are the same link.
  package func provenances(of keys: [Int], checksum: (String) -> Int) throws -> [Int: Provenance] {
    guard !keys.isEmpty else { return [:] }
    let sql: SQL = """
      SELECT key, \(Self.origin) AS origin, title, url
      FROM entry_state CROSS JOIN entry_content USING (key) WHERE key IN \(keys)
      """
    let entries: [(key: Int, origin: Int, title: String?, link: Int)] = try db.rows(sql) {
      try ($0["key"], $0["origin"], $0["title"], checksum($0["url"]))
    }
    var provenances: [Int: Provenance] = [:]
    for (origin, own) in Dictionary(grouping: entries, by: \.origin) {
      let others = try db.texts(
        """
        SELECT url FROM listing CROSS JOIN entry_content ON key = entry
        WHERE list = \(origin) AND url NOTNULL AND key NOT IN \(own.map(\.key))
        """)
      let links = own.map(\.link) + others.map(checksum)
      let counts = Dictionary(links.map { ($0, 1) }, uniquingKeysWith: +)
      for entry in own {
        provenances[entry.key] = Provenance(
          origin: origin, title: entry.title, isLinkRepeated: counts[entry.link] != 1)
      }
    }
    return provenances
  }
}
