import SyncCache
internal import SyncSQLite

extension SearchIndex {
  /// Lets SQL call `mentions(key, words)` for the length of `body`. It is 1 for the entries that
  /// have the words themselves, and the index is asked once for the same words.
  func withMentions(_ body: () throws -> Void) throws {
    try indexAllEntries()
    var terms = Terms()
    var found: [String: Set<Int>] = [:]
    try db.withFunction(FilterClause.mentions, argumentCount: 2) { arguments in
      guard let key = arguments.int(at: 0), let words = arguments.text(at: 1) else { return 0 }
      if let keys = found[words] { return keys.contains(key) ? 1 : 0 }
      let keys = try terms.query(for: words).map(keys(matching:)) ?? []
      found[words] = keys
      return keys.contains(key) ? 1 : 0
    } during: {
      try body()
    }
  }

  private func keys(matching query: String) throws -> Set<Int> {
    let sql: SQL = """
      SELECT rowid FROM entry_search
      WHERE entry_search MATCH \(query) AND rowid < \(SearchDocument.firstArticle)
      """
    return Set(try db.ints(sql))
  }
}
