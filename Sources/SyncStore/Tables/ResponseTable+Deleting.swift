import FoundationEssentials
internal import SyncSQLite

extension ResponseTable {
  /// Drops a response of `get`'s. Its key may have gone to a source's since it was read.
  package func deleteSuperseded(_ record: ResponseRecord) throws {
    try db.run("DELETE FROM response WHERE key = \(record.key) AND source IS NULL")
  }

  package func deleteAll() throws {
    try db.run("DELETE FROM response")
  }

  package func deleteAll(of source: String) throws {
    try db.run("DELETE FROM response WHERE source = \(source)")
  }

  package func deleteAll(of source: String, exceptForAccount account: String) throws {
    try db.run("DELETE FROM response WHERE source = \(source) AND account IS NOT \(account)")
  }

  /// Deletes anyone's responses to a URL, and returns their number.
  package func deleteAll(cacheKey: String, orShownAs url: String) throws -> Int {
    let namePart = ResponseIdentity.namePart(cacheKey: cacheKey)
    return try db.run("DELETE FROM response WHERE instr(name, \(namePart)) OR url = \(url)")
  }

  package func delete(expiredAt now: Date) throws {
    try db.run("DELETE FROM response WHERE expires_at <= \(now)")
  }

  package func deletePinned(of source: String) throws {
    try db.run("DELETE FROM response WHERE role = 'pinned' AND source = \(source)")
  }

  /// Pinned bodies escape `max_responses`, so they must go when their entries leave the list.
  package func deleteUnlistedPinned(of source: String) throws {
    try db.run(
      """
      DELETE FROM response WHERE \(Self.isPinned(by: source)) AND url NOT IN (
        SELECT url FROM entry JOIN listing ON listing.entry = entry.key
        WHERE source = \(source) AND url NOTNULL)
      """)
  }

  package func deleteImagesOfNoEntry() throws {
    try db.run(
      """
      DELETE FROM response
      WHERE role = 'image' AND NOT EXISTS (SELECT 1 FROM entry WHERE image_url = response.url)
      """)
  }
}
