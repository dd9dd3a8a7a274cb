import SyncCache

/// The script that takes a file from format 1 to format 2. It has been released, so its text never
/// changes.
///
/// It leaves the entries' content where it is, so an upgrade needs little time and room.
enum Format2 {
  /// The script needs `EntryTable.identity` under this name.
  static let identityFunction = "entry_identity"

  /// Each ALTER has SQLite parse the whole schema again, and a new cache comes this way too. So they
  /// are first, while the views are out of the way.
  static let script =
    [
      withoutViews, columns, threadColumns, threads, lists, keeping, entries, searchIndex, arrivals,
      articles, Format1.views, listViews, views,
    ].joined()

  private static let withoutViews = [
    "lists", "entries", "list_entries", "hn_stories", "hn_threads", "hn_comments", "hn_users",
    "youtube_videos", "youtube_channels", "responses", "images",
  ].map { "DROP VIEW IF EXISTS \($0);" }.joined()

  private static let columns = """
    -- Which fetch the row comes from. A later one has a higher number.
    ALTER TABLE thread ADD COLUMN fetch_number INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE response ADD COLUMN fetch_number INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE source ADD COLUMN is_being_cleared INTEGER NOT NULL DEFAULT 0;

    -- The id that the present decoder makes for a post, if it is stored under an earlier one's.
    ALTER TABLE entry ADD COLUMN alias TEXT;
    -- Whatever names `entry` goes on doing so: it becomes a view. The content's refreshed_at,
    -- stale_at, expires_at and used_at mean nothing from here on: to drop them would copy it all.
    DROP TRIGGER entry_deleted;
    PRAGMA legacy_alter_table = ON;
    ALTER TABLE entry RENAME TO entry_content;
    PRAGMA legacy_alter_table = OFF;

    """

  private static let entries = """
    -- What changes or is scanned while the content stays, in short rows.
    CREATE TABLE entry_state (
      key INTEGER PRIMARY KEY, refreshed_at INTEGER NOT NULL, stale_at INTEGER NOT NULL,
      expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, fetch_number INTEGER NOT NULL,
      lender INTEGER,              -- the list whose times count if they are later
      date INTEGER NOT NULL,       -- when it was published, but no later than it was first seen
      identity INTEGER NOT NULL,   -- a checksum of its source and id
      size INTEGER NOT NULL, thread_size INTEGER NOT NULL DEFAULT 0
    );
    INSERT INTO entry_state
      SELECT key, refreshed_at, stale_at, expires_at, used_at, 0, NULL,
        min(coalesce(published_at, first_seen_at), first_seen_at), \(identityFunction)(source, id),
        150 + \(size(of: "id", "title", "url", "author", "image_url", "details", "text", "html")),
        (SELECT total(50 + \(size(of: "author", "text", "html"))) FROM comment WHERE entry = key)
      FROM entry_content;

    CREATE VIEW entry_times AS
      SELECT s.key,
        max(s.refreshed_at, coalesce(l.refreshed_at, 0)) AS refreshed_at,
        CASE WHEN l.refreshed_at >= s.refreshed_at THEN l.stale_at ELSE s.stale_at END AS stale_at,
        max(s.expires_at, coalesce(l.expires_at, 0)) AS expires_at,
        max(s.fetch_number, coalesce(l.fetch_number, 0)) AS fetch_number
      FROM entry_state AS s LEFT JOIN list_state AS l ON l.key = s.lender;

    -- With a join here, SQLite would copy all entries for a query that has them after a LEFT JOIN.
    CREATE VIEW entry AS
      SELECT key, source, id, kind, first_seen_at, score, comment_count, published_at, title, url,
        author, image_url, details, text, html,
        (SELECT refreshed_at FROM entry_times WHERE key = c.key) AS refreshed_at,
        (SELECT stale_at FROM entry_times WHERE key = c.key) AS stale_at,
        (SELECT max(expires_at, \(keptUntil)) FROM entry_times WHERE key = c.key) AS expires_at
      FROM entry_content AS c;

    CREATE INDEX entry_by_alias ON entry_content (source, alias) WHERE alias IS NOT NULL;

    """

  private static let searchIndex = """
    -- The documents whose words are still to be added: by the end of the transaction, or else by
    -- the next pruning.
    CREATE TABLE unindexed (key INTEGER PRIMARY KEY, is_backlog INTEGER NOT NULL);
    CREATE INDEX unindexed_now ON unindexed (key) WHERE NOT is_backlog;
    INSERT INTO unindexed
      SELECT \(SearchDocument.firstComment) + entry * \(SearchDocument.slotsPerThread) + slot, 1
      FROM comment_place;
    DELETE FROM setting WHERE key = 'prune_at' AND EXISTS (SELECT 1 FROM unindexed);

    -- The first megabyte of each text: FTS5 holds a row's words in memory, at 30 times their size.
    CREATE VIEW entry_words AS
      SELECT key, \(start(of: "title")), \(start(of: "author")), \(start(of: "text"))
      FROM entry_content WHERE coalesce(title, author, text) NOTNULL;
    CREATE TEMP VIEW long_entry AS SELECT key FROM entry_state WHERE size > 1000000;
    INSERT INTO entry_search (entry_search, rowid, title, author, text)
      SELECT 'delete', key, title, author, text FROM entry_content
      WHERE key IN long_entry AND coalesce(title, author, text) NOTNULL;
    INSERT INTO entry_search (rowid, title, author, text)
      SELECT * FROM entry_words WHERE key IN long_entry;
    DROP VIEW long_entry;

    -- Each commit adds a segment to the index. Merging them by 4, as is the default, rewrites each
    -- word twice as often. A merge that is asked for takes any two.
    INSERT INTO entry_search (entry_search, rank)
      VALUES ('automerge', 16), ('crisismerge', 48), ('usermerge', 2);

    """

  private static let views = """
    -- What the library reads of this format.
    CREATE VIEW entry_states AS
      SELECT source, id, times.refreshed_at, times.fetch_number,
        t.entry NOTNULL AND story_comment_count IS NOT comment_count AS thread_is_behind
      FROM entry_content AS e JOIN entry_times AS times USING (key)
        LEFT JOIN thread AS t ON t.entry = e.key;
    CREATE VIEW response_sizes AS
      SELECT key, source, role, url, used_at, expires_at, 300 + size AS size FROM response;
    CREATE VIEW source_sizes AS
      SELECT source, sum(size + thread_size) AS entry_bytes, 0 AS response_bytes
      FROM entry_content JOIN entry_state USING (key) GROUP BY source
      UNION ALL SELECT source, sum(size), 0 FROM article GROUP BY source
      UNION ALL SELECT source, 0, sum(size) FROM response_sizes GROUP BY source
      UNION ALL SELECT name, 0, 0 FROM source WHERE type != 'filter';
    """

  private static func size(of columns: String...) -> String {
    columns.map { "coalesce(length(CAST(\($0) AS BLOB)), 0)" }.joined(separator: " + ")
  }

  private static func start(of column: String) -> String {
    "CAST(substr(CAST(\(column) AS BLOB), 1, 1000000) AS TEXT) AS \(column)"
  }
}
