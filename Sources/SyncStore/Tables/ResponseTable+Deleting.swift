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

  /// Pinned bodies escape `max_responses`, so they must go when their entries leave the list.
  package func deleteUnlistedPinned(of source: String) throws {
    try db.run(
      """
      DELETE FROM response WHERE \(Self.isPinned(by: source)) AND url NOT IN (
        SELECT url FROM list_state AS list
          JOIN listing ON listing.list = list.key
          JOIN entry_content AS entry ON entry.key = listing.entry
        WHERE list.source = \(source) AND url NOTNULL)
      """)
  }
}
