import FoundationEssentials
import SyncCore
import SyncSQLite

extension Connection {
  private static let widening = 16

  /// First the entries that have the words themselves, then those whose article has them, and then
  /// those with a comment that does.
  func search(_ text: String, limit: Int, at now: Date) throws -> [Entry] {
    var terms = Terms()
    guard let query = terms.query(for: text), limit > 0 else { return [] }
    return try snapshot {
      var keys: [Int] = []
      for match in Match.all(at: now) where keys.count < limit {
        // Some of the best may have expired, or belong to the same entry.
        var documentCount = min(limit, .max / Self.widening / 2) * 2
        while true {
          let best = try best(documentCount, matching: query, as: match, at: now)
          let found = (keys + best.keys).unique()
          if found.count >= limit || !best.mayHaveMore {
            keys = Array(found.prefix(limit))
            break
          }
          documentCount *= Self.widening
        }
      }
      return try keys.compactMap { key in
        try first("SELECT \(Entry.columns) FROM entry WHERE key = \(key)", read: Entry.init)
      }
    }
  }

  /// The entries of the best documents of one kind. Only those are looked up, and with a limit the index
  /// need not sort the rest. The weights are those of the title, the author and the text.
  private func best(_ count: Int, matching query: String, as match: Match, at now: Date) throws
    -> (keys: [Int], mayHaveMore: Bool)
  {
    let documents = try ints(
      """
      SELECT rowid FROM entry_search
      WHERE entry_search MATCH \(query)
        AND rowid >= \(match.documents.lowerBound) AND rowid < \(match.documents.upperBound)
      ORDER BY bm25(entry_search, 8, 4, 1), rowid LIMIT \(count)
      """)
    let keys = try ints(
      """
      SELECT entry.key FROM json_each(\(SQL.array(documents))) AS document \(match.joins)
      WHERE entry.expires_at > \(now) ORDER BY document.key
      """)
    return (keys, documents.count == count)
  }
}

/// One kind of document, and the way from it to its entries.
private struct Match {
  static let inEntries = Match(
    documents: 0..<SearchDocument.firstArticle,
    joins: "CROSS JOIN entry ON entry.key = document.value")

  let documents: Range<Int>
  let joins: SQL

  static func all(at now: Date) -> [Match] {
    let inArticles = Match(
      documents: SearchDocument.firstArticle..<SearchDocument.firstComment,
      joins: """
        CROSS JOIN article
          ON article.key = document.value - \(SearchDocument.firstArticle)
        CROSS JOIN entry ON entry.url = article.url
        """)
    let inComments = Match(
      documents: SearchDocument.firstComment..<Int.max,
      joins: """
        CROSS JOIN thread ON thread.expires_at > \(now) AND thread.entry =
          (document.value - \(SearchDocument.firstComment)) / \(SearchDocument.slotsPerThread)
        CROSS JOIN entry ON entry.key = thread.entry
        """)
    return [inEntries, inArticles, inComments]
  }
}
