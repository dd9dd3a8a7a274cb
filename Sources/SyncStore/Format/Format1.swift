/// The script that makes a file of format 1. It has been released, so its text never changes.
enum Format1 {
  static let script = tables + views

  // Long values come last in their rows, where they cost nothing until they are read.
  private static let tables = """
    CREATE TABLE setting (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
    INSERT INTO setting VALUES
      ('instance', hex(randomblob(8))), ('salt', hex(randomblob(16))), ('revision', 0), \
    ('checkpoints', 0);

    CREATE TABLE source (
      name TEXT PRIMARY KEY, type TEXT NOT NULL, every INTEGER NOT NULL, max_age INTEGER NOT NULL,
      account TEXT,     -- a digest of the headers under which the stored data was fetched
      key_digest TEXT,  -- a digest of the API key that was last seen
      daily_quota INTEGER, free_304 INTEGER
    ) WITHOUT ROWID;

    CREATE TABLE list (
      key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT NOT NULL, \
    rank INTEGER NOT NULL, title TEXT,
      revision INTEGER NOT NULL DEFAULT 0, entry_count INTEGER NOT NULL DEFAULT 0, \
    page_size INTEGER NOT NULL,
      has_more INTEGER NOT NULL DEFAULT 0, refreshed_at INTEGER, stale_at INTEGER, \
    expires_at INTEGER,
      due_at INTEGER,   -- NULL for a list that is merged from others
      last_error TEXT, attempted_at INTEGER, failures INTEGER NOT NULL DEFAULT 0,
      depth INTEGER, paged_at INTEGER, thorough_at INTEGER, definition TEXT, memo TEXT, cursor TEXT
    );

    CREATE TABLE entry (
      key INTEGER PRIMARY KEY, source TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, \
    checksum INTEGER NOT NULL,
      first_seen_at INTEGER NOT NULL, refreshed_at INTEGER NOT NULL, stale_at INTEGER NOT NULL,
      expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, score INTEGER, \
    comment_count INTEGER, published_at INTEGER,
      title TEXT, url TEXT, author TEXT, image_url TEXT, details TEXT NOT NULL, text TEXT, \
    html TEXT,
      UNIQUE (source, id)
    );
    CREATE INDEX entry_by_image ON entry (image_url) WHERE image_url IS NOT NULL;

    -- Negative positions hold the entries that belong to a list without being on it, \
    such as its channel.
    CREATE TABLE listing (
      list INTEGER NOT NULL, position INTEGER NOT NULL, entry INTEGER NOT NULL, \
    PRIMARY KEY (list, position)
    ) WITHOUT ROWID;
    CREATE INDEX listing_by_entry ON listing (entry);

    CREATE TABLE thread (
      entry INTEGER PRIMARY KEY, truncated INTEGER NOT NULL, checksum INTEGER NOT NULL,
      refreshed_at INTEGER NOT NULL, expires_at INTEGER NOT NULL
    );
    CREATE TABLE comment (
      entry INTEGER NOT NULL, position INTEGER NOT NULL, depth INTEGER NOT NULL, \
    id INTEGER NOT NULL,
      parent_id INTEGER NOT NULL, removed INTEGER NOT NULL, published_at INTEGER, author TEXT, \
    text TEXT, html TEXT,
      UNIQUE (entry, position)
    );
    CREATE TRIGGER thread_deleted AFTER DELETE ON thread BEGIN DELETE FROM comment WHERE entry = \
    old.entry; END;

    CREATE VIRTUAL TABLE entry_search USING fts5 (
      title, author, text, content = entry, content_rowid = key, \
    tokenize = 'unicode61 remove_diacritics 2'
    );
    CREATE TRIGGER entry_deleted AFTER DELETE ON entry BEGIN
      DELETE FROM thread WHERE entry = old.key;
      INSERT INTO entry_search (entry_search, rowid, title, author, text)
        SELECT 'delete', old.key, old.title, old.author, old.text WHERE coalesce(old.title, \
    old.author, old.text) NOTNULL;
    END;

    -- Bodies have a table of their own, so that a 304 rewrites only a short row.
    CREATE TABLE response (
      key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT, account TEXT, \
    role TEXT NOT NULL,
      url TEXT NOT NULL, status INTEGER NOT NULL, content_type TEXT, etag TEXT, last_modified TEXT,
      distrusts_etag INTEGER NOT NULL, final_url INTEGER NOT NULL, size INTEGER NOT NULL, \
    checksum INTEGER NOT NULL,
      lifetime INTEGER NOT NULL, fresh_until INTEGER NOT NULL, downloaded_at INTEGER NOT NULL,
      validated_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, \
    head TEXT
    );
    CREATE INDEX response_by_url ON response (url);
    CREATE TABLE body (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TRIGGER response_deleted AFTER DELETE ON response BEGIN DELETE FROM body WHERE key = \
    old.key; END;

    CREATE TABLE pause (
      scope TEXT PRIMARY KEY, kind TEXT NOT NULL, source TEXT, since INTEGER NOT NULL, \
    until INTEGER NOT NULL,
      failures INTEGER NOT NULL, reason TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE quota (
      source TEXT PRIMARY KEY, starts_at INTEGER NOT NULL, resets_at INTEGER NOT NULL,
      units INTEGER NOT NULL DEFAULT 0, not_modified INTEGER NOT NULL DEFAULT 0, \
    exhausted INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID;
    -- Hour zero holds the running totals.
    CREATE TABLE activity (
      hour INTEGER PRIMARY KEY, downloaded INTEGER NOT NULL, not_modified INTEGER NOT NULL, \
    failed INTEGER NOT NULL,
      hits INTEGER NOT NULL, misses INTEGER NOT NULL
    );
    CREATE TABLE answer (
      ticket TEXT PRIMARY KEY, answered_at INTEGER NOT NULL, code TEXT, message TEXT, summary TEXT
    ) WITHOUT ROWID;

    """
}
