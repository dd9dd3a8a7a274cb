import SyncSQLite

extension Article {
  /// The columns that `init(_:)` reads.
  package static let columns: SQL = "url, title, author, text, html, word_count, fetched_at"

  package init(_ row: Row) throws {
    try self.init(
      url: row["url"], title: row["title"], author: row["author"], text: row["text"],
      html: row["html"], wordCount: row["word_count"], fetchedAt: row["fetched_at"])
  }
}
