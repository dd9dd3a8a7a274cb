import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The articles of the pages that entries link to, by their URLs as the entries have them. It keeps
/// the search index in step.
package struct ArticleTable {
  /// A condition on a row of `response`.
  static let isPicture: SQL = "(role = 'image' AND url IN (SELECT url FROM article_picture))"

  /// What a row takes beside its texts.
  private static let fixedSize = 100

  let db: Connection

  // MARK: Reading

  /// With `madeFrom`, only what was made of that saved body counts.
  package func has(_ url: String, madeFrom: Int? = nil) throws -> Bool {
    try db.exists(
      "SELECT 1 FROM article WHERE url = \(url) AND (\(madeFrom) ISNULL OR made_from = \(madeFrom))"
    )
  }

  /// In the order of the article.
  package func pictures(of url: String) throws -> [String] {
    try db.texts(
      """
      SELECT picture.url FROM article JOIN article_picture AS picture ON picture.article = key
      WHERE article.url = \(url) ORDER BY position
      """)
  }

  package func hasPicture(_ url: String) throws -> Bool {
    try db.exists("SELECT 1 FROM article_picture WHERE url = \(url)")
  }

  // MARK: Writing

  /// Does nothing if it is saved already, or no entry links to it any more.
  package func save(
    _ article: Article, pictures: [String], for source: String, madeFrom: Int? = nil
  ) throws {
    guard try makeWay(for: article.url, madeFrom: madeFrom) else { return }
    let size = Self.size(of: article) + 2 * pictures.reduce(0) { $0 + $1.utf8.count }
    try db.run(
      """
      INSERT INTO article (
        url, source, size,
        fetched_at, word_count, title,
        author, text, html,
        made_from
      ) VALUES (
        \(article.url), \(source), \(size),
        \(article.fetchedAt), \(article.wordCount), \(article.title),
        \(article.author), \(article.text), \(article.html),
        \(madeFrom)
      )
      """)
    let key = db.lastInsertedKey
    for (position, url) in pictures.enumerated() {
      try db.run(
        "INSERT INTO article_picture (article, position, url) VALUES (\(key), \(position), \(url))")
      try preserveIfPicture(url)
    }
    try SearchIndex(db: db).add(SearchDocument.article(key))
  }

  /// A saved image that an article shows does not expire, even if it was fetched as an entry's.
  /// Pruning removes it once nothing shows it.
  package func preserveIfPicture(_ url: String) throws {
    try db.run(
      """
      UPDATE response SET expires_at = \(Date.distantFuture)
      WHERE url = \(url) AND \(Self.isPicture)
      """)
  }

  package static func size(of article: Article) -> Int {
    // The URL has an index.
    let texts = [article.title, article.author, article.text, article.html]
    return texts.reduce(fixedSize + 2 * article.url.utf8.count) { $0 + ($1?.utf8.count ?? 0) }
  }

  /// Returns how many there were.
  package func delete(_ url: String) throws -> Int {
    let keys = try db.ints("SELECT key FROM article WHERE url = \(url)")
    if !keys.isEmpty { try delete(keys) }
    return keys.count
  }

  /// Leaves a note for each, or it would be fetched again at once.
  func evict(_ keys: [Int]) throws {
    let articles: [(url: String, fetchedAt: Date, madeFrom: Int?)] = try db.rows(
      "SELECT url, fetched_at, made_from FROM article WHERE key IN \(keys)"
    ) { try ($0["url"], $0["fetched_at"], $0["made_from"]) }
    try delete(keys)
    for article in articles {
      let note = FailedDownload(
        error: "evicted to stay within limits.max_size", remedy: .room, failures: 0,
        attemptedAt: article.fetchedAt)
      try DownloadTable(db: db).save(
        note, of: article.url, as: .article, madeFrom: article.madeFrom)
    }
  }

  func delete(_ keys: [Int]) throws {
    let size = try db.int("SELECT sum(size) FROM article WHERE key IN \(keys)") ?? 0
    try SearchIndex(db: db).remove(keys.map(SearchDocument.article), size: size)
    try db.run("DELETE FROM article_picture WHERE article IN \(keys)")
    try db.run("DELETE FROM article WHERE key IN \(keys)")
  }

  /// Returns whether what has come of a URL is to be saved, and if so deletes what came of it before.
  func makeWay(for url: String, madeFrom: Int?) throws -> Bool {
    if try !db.exists("SELECT 1 FROM article") { try db.execute(script: Schema.indexesForArticles) }
    guard try !has(url, madeFrom: madeFrom),
      try db.exists("SELECT 1 FROM entry_content WHERE url = \(url)")
    else { return false }
    _ = try delete(url)
    try DownloadTable(db: db).forgetFailure(of: url, as: .article)
    try SettingTable(db: db).schedulePruning()
    return true
  }
}
