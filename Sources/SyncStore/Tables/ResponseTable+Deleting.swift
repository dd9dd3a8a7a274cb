internal import SyncSQLite

extension ResponseTable {
  /// Drops a response of `get`'s. Its key may have gone to a source's since it was read.
  package func deleteSuperseded(_ record: ResponseRecord) throws {
    try db.run("DELETE FROM response WHERE key = \(record.key) AND source IS NULL")
  }

  /// For when its successor is not saved.
  package func delete(_ identity: ResponseIdentity) throws {
    try db.run("DELETE FROM response WHERE name = \(identity.name)")
  }

  /// Deletes anyone's responses to a URL, and returns their number.
  package func deleteAll(cacheKey: String, orShownAs url: String) throws -> Int {
    let namePart = ResponseIdentity.namePart(cacheKey: cacheKey)
    return try db.run("DELETE FROM response WHERE instr(name, \(namePart)) OR url = \(url)")
  }

  /// Those that a list was made of. A list needs none of them while it has its receipt.
  package func deleteOrdinary(of list: Int) throws {
    try db.run("DELETE FROM response WHERE list = \(list)")
  }

  /// Notes that a list was made of some responses, so that they are hidden and cleared with it.
  package func assign(_ receipt: Receipt, to list: Int) throws {
    for name in receipt.lines.keys {
      try db.run(
        """
        UPDATE response SET list = \(list)
        WHERE name = \(name) AND role = 'ordinary' AND list IS NOT \(list)
        """)
    }
  }

  /// After a change to a source's URLs or headers: each entry on its list has one pinned body, and
  /// the bodies of the URLs that have left are hidden until they expire.
  package func matchPinned(to list: Int, of source: String) throws {
    let isKept: SQL = "source = \(source) AND role IN ('pinned', 'removed')"
    try db.run(
      """
      DELETE FROM response WHERE \(isKept) AND EXISTS (
        SELECT 1 FROM response AS later WHERE url = response.url AND \(isKept)
          AND (validated_at, key) > (response.validated_at, response.key))
      """)
    let role: SQL = """
      CASE WHEN url IN (
        SELECT url FROM listing JOIN entry_content ON key = entry WHERE list = \(list))
      THEN 'pinned' ELSE 'removed' END
      """
    try db.run("UPDATE response SET role = \(role) WHERE \(isKept) AND role != \(role)")
  }
}
