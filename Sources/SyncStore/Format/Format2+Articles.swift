// The pages that entries link to.
extension Format2 {
  static let articles = """
    -- A row has either a text, or an error that says why it has none.
    CREATE TABLE article (
      key INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE,
      source TEXT NOT NULL,        -- whose entry it was fetched for
      size INTEGER NOT NULL, fetched_at INTEGER NOT NULL,
      error TEXT, remedy TEXT,     -- and what has to happen before it is tried again
      failures INTEGER NOT NULL DEFAULT 0, retry_at INTEGER, reach INTEGER,
      word_count INTEGER, title TEXT, author TEXT, text TEXT, html TEXT
    );
    CREATE TABLE article_picture (
      article INTEGER NOT NULL, position INTEGER NOT NULL, url TEXT NOT NULL,
      PRIMARY KEY (article, position)
    ) WITHOUT ROWID;

    -- The rules of each origin's robots.txt that apply to the worker.
    CREATE TABLE robots (
      origin TEXT PRIMARY KEY, fetched_at INTEGER NOT NULL, rules TEXT NOT NULL
    ) WITHOUT ROWID;

    CREATE VIEW articles AS
      SELECT url, title, author, text, html, word_count, fetched_at FROM article
      WHERE error ISNULL AND EXISTS (
        SELECT 1 FROM entry WHERE entry.url = article.url AND expires_at > \(Format1.now));

    -- For the library.
    CREATE VIEW article_states AS
      SELECT key, url, error, title, author, text, html, word_count, fetched_at FROM article;

    """

  /// These come with the first article, so that a cache without any does not pay for them.
  static let articleIndexes = """
    CREATE INDEX IF NOT EXISTS entry_by_url ON entry_content (url) WHERE url NOTNULL;
    CREATE INDEX IF NOT EXISTS article_by_retry ON article (retry_at) WHERE retry_at NOTNULL;
    CREATE INDEX IF NOT EXISTS picture_by_url ON article_picture (url);
    """
}
