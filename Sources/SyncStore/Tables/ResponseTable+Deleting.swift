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

  /// Those that a list was made from, unless another is current with them.
  package func delete(of list: Int) throws {
    try db.run(
      """
      DELETE FROM response WHERE key IN (
        SELECT response FROM list_response AS own WHERE list = \(list) AND NOT EXISTS (
          SELECT 1 FROM list_response WHERE response = own.response AND list != \(list) AND is_current))
      """)
    try db.run("DELETE FROM list_response WHERE list = \(list)")
  }

  /// Of those that a list is current with, only the bodies go.
  func evict(_ keys: [Int]) throws {
    try db.run(
      "DELETE FROM response WHERE key IN \(keys) AND NOT \(Self.isCurrent("response.key"))")
    try db.run("DELETE FROM body WHERE key IN \(keys)")
    try db.run("UPDATE response SET has_body = 0 WHERE key IN \(keys)")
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
