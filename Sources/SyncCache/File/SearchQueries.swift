import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  /// First the entries that have the words themselves, then those whose article has them, and then
  /// those with a comment that does.
  func search(_ text: String, limit: Int, at now: Date) throws -> [Entry] {
    var terms = Terms()
    guard let query = terms.query(for: text), limit > 0 else { return [] }
    return try snapshot {
      var keys: [Int] = []
      var seen: Set<Int> = []
      for match in Match.all(at: now) where keys.count < limit {
        // The index ranks by itself, so only the entries that are returned are read. The weights
        // are those of the title, the author and the text.
        let sql: SQL = """
          SELECT entry.key AS key FROM entry_search \(match.joins)
          WHERE entry_search MATCH \(query) AND rank MATCH 'bm25(8, 4, 1)'
            AND entry_search.rowid >= \(match.documents.lowerBound)
            AND entry_search.rowid < \(match.documents.upperBound) AND entry.expires_at > \(now)
          ORDER BY rank
          """
        try forEachRow(sql) { row in
          let key: Int = try row["key"]
          if seen.insert(key).inserted { keys.append(key) }
          return keys.count < limit
        }
      }
      return try keys.compactMap { key in
        try first("SELECT \(Entry.columns) FROM entry WHERE key = \(key)", read: Entry.init)
      }
    }
  }
}

/// One kind of document, and the way from it to its entries.
private struct Match {
  static let inEntries = Match(
    documents: 0..<SearchDocument.firstArticle,
    joins: "CROSS JOIN entry ON entry.key = entry_search.rowid")

  let documents: Range<Int>
  let joins: SQL

  static func all(at now: Date) -> [Match] {
    let inArticles = Match(
      documents: SearchDocument.firstArticle..<SearchDocument.firstComment,
      joins: """
        CROSS JOIN article
          ON article.key = entry_search.rowid - \(SearchDocument.firstArticle)
        CROSS JOIN entry ON entry.url = article.url
        """)
    let inComments = Match(
      documents: SearchDocument.firstComment..<Int.max,
      joins: """
        CROSS JOIN thread ON thread.expires_at > \(now) AND thread.entry =
          (entry_search.rowid - \(SearchDocument.firstComment)) / \(SearchDocument.slotsPerThread)
        CROSS JOIN entry ON entry.key = thread.entry
        """)
    return [inEntries, inArticles, inComments]
  }
}
