import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The articles of the pages that entries link to, by their URLs as the entries have them. It keeps
/// the search index in step.
package struct ArticleTable {
  package enum State: Sendable, Equatable {
    case untried
    case saved
    case missing(MissingArticle)

    /// Whether it was refused for its private address.
    package var lacksPermission: Bool {
      if case .missing(let missing) = self, case .permission = missing.remedy {
        true
      } else {
        false
      }
    }
  }

  /// A condition on a row of `response`.
  static let isPicture: SQL = "(role = 'image' AND url IN (SELECT url FROM article_picture))"

  /// What a row takes beside its texts.
  private static let fixedSize = 100

  let db: Connection

  // MARK: Reading

  /// With `madeFrom`, only what was made of that saved body counts.
  package func state(of url: String, madeFrom: Int? = nil) throws -> State {
    let sql: SQL = """
      SELECT error, remedy, failures, retry_at, reach, fetched_at FROM article
      WHERE url = \(url) AND (\(madeFrom) ISNULL OR made_from = \(madeFrom))
      """
    return try db.first(sql) { row in
      guard let error: String = try row["error"] else { return .saved }
      return .missing(
        try MissingArticle(
          error: error, remedy: MissingArticle.Remedy(row), failures: row["failures"],
          attemptedAt: row["fetched_at"]))
    } ?? .untried
  }

  package func article(at url: String) throws -> Article? {
    let sql: SQL = "SELECT \(Article.columns) FROM article WHERE url = \(url) AND error ISNULL"
    return try db.first(sql, read: Article.init)
  }

  /// Whether the time to try any again has come between two times.
  package func hasRetry(after start: Date, by end: Date) throws -> Bool {
    try db.exists("SELECT 1 FROM article WHERE retry_at > \(start) AND retry_at <= \(end)")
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

  /// On the same terms as an article.
  package func save(
    _ missing: MissingArticle, of url: String, for source: String, madeFrom: Int? = nil
  ) throws {
    guard try makeWay(for: url, madeFrom: madeFrom) else { return }
    let remedy = missing.remedy
    try db.run(
      """
      INSERT INTO article (
        url, source, size,
        fetched_at, error, failures,
        remedy, retry_at, reach,
        made_from
      ) VALUES (
        \(url), \(source), \(Self.fixedSize + 2 * url.utf8.count + missing.error.utf8.count),
        \(missing.attemptedAt), \(missing.error), \(missing.failures),
        \(remedy.name), \(remedy.retryTime), \(remedy.reach?.rawValue),
        \(madeFrom)
      )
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

  /// Leaves a note for each, or it would be fetched again at once. The note is a new row, since a
  /// row that only shrinks frees no page.
  func evict(_ keys: [Int]) throws {
    let articles: [(url: String, source: String, fetchedAt: Date, madeFrom: Int?)] = try db.rows(
      "SELECT url, source, fetched_at, made_from FROM article WHERE key IN \(keys)"
    ) { try ($0["url"], $0["source"], $0["fetched_at"], $0["made_from"]) }
    try delete(keys)
    for article in articles {
      let note = MissingArticle(
        error: "evicted to stay within limits.max_size", remedy: .room, failures: 0,
        attemptedAt: article.fetchedAt)
      try save(note, of: article.url, for: article.source, madeFrom: article.madeFrom)
    }
  }

  func delete(_ keys: [Int]) throws {
    let sql: SQL = "SELECT key, size FROM article WHERE key IN \(keys) AND error ISNULL"
    let saved = try db.rows(sql, read: SizedRow.init)
    try SearchIndex(db: db).remove(
      saved.map { SearchDocument.article($0.key) }, size: saved.reduce(0) { $0 + $1.size })
    try db.run("DELETE FROM article_picture WHERE article IN \(keys)")
    try db.run("DELETE FROM article WHERE key IN \(keys)")
  }

  /// Returns whether a row for the URL is to be inserted.
  private func makeWay(for url: String, madeFrom: Int?) throws -> Bool {
    if try !db.exists("SELECT 1 FROM article") { try db.execute(script: Schema.indexesForArticles) }
    guard try state(of: url, madeFrom: madeFrom) != .saved,
      try db.exists("SELECT 1 FROM entry_content WHERE url = \(url)")
    else { return false }
    _ = try delete(url)
    try SettingTable(db: db).schedulePruning()
    return true
  }
}

extension MissingArticle.Remedy {
  fileprivate init(_ row: Row) throws {
    switch try row["remedy"] as String {
    case "retry": self = .retry(at: try row["retry_at"])
    case "permission": self = .permission(beyond: .init(rawValue: try row["reach"]) ?? .none)
    case "room": self = .room
    default: self = .request
    }
  }

  fileprivate var name: String {
    switch self {
    case .retry: "retry"
    case .permission: "permission"
    case .room: "room"
    case .request: "request"
    }
  }

  fileprivate var retryTime: Date? {
    if case .retry(let time) = self { time } else { nil }
  }

  fileprivate var reach: MissingArticle.Reach? {
    if case .permission(let reach) = self { reach } else { nil }
  }
}
