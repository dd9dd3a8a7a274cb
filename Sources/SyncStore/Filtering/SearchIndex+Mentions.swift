import SyncCache
internal import SyncSQLite

extension SearchIndex {
  /// To ask the index about one entry takes as long as to read this many of its matches.
  private static let matchesPerLookup = 100

  /// Lets SQL call `mentions(key, words)` for the length of `body`. It is 1 for the entries that
  /// have the words themselves.
  ///
  /// The index is asked once for the same words. But if `body` goes through only `entryCount` entries,
  /// and the words are common, it is asked about each of those.
  func withMentions(entryCount: Int?, _ body: () throws -> Void) throws {
    try indexAllEntries()
    var terms = Terms()
    var tests: [String: (Int) throws -> Bool] = [:]
    try db.withFunction(FilterClause.mentions, argumentCount: 2) { arguments in
      guard let key = arguments.int(at: 0), let words = arguments.text(at: 1) else { return 0 }
      if tests[words] == nil { tests[words] = try test(for: terms.query(for: words), entryCount) }
      return try tests[words]?(key) == true ? 1 : 0
    } during: {
      try body()
    }
  }

  private func test(for query: String?, _ entryCount: Int?) throws -> (Int) throws -> Bool {
    guard let query else { return { _ in false } }
    let matches: SQL = "SELECT rowid FROM entry_search WHERE entry_search MATCH \(query)"
    let limit = entryCount.map { $0 * Self.matchesPerLookup } ?? .max
    let keys = Set(
      try db.ints("\(matches) AND rowid < \(SearchDocument.firstArticle) LIMIT \(limit)"))
    return keys.count < limit ? keys.contains : { try db.exists("\(matches) AND rowid = \($0)") }
  }
}
