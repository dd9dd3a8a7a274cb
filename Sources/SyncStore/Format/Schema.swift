/// All that a cache consists of. A new one is made from this, and an upgraded one is made to match.
///
/// Times are Unix seconds. Long values come last in their rows, where they cost nothing until they
/// are read. Readers bring their own SQLite, so nothing here is newer than 3.31.
enum Schema {
  static let script = [
    lists, entries, threads, responses, downloads, search, bookkeeping, privateViews, publicViews,
  ].joined(separator: "\n")

  /// These come with the first article, so that a cache without any does not pay for them.
  static let indexesForArticles = """
    CREATE INDEX IF NOT EXISTS entry_by_url ON entry_content (url) WHERE url NOTNULL;
    CREATE INDEX IF NOT EXISTS picture_by_url ON article_picture (url);
    """

  static let firstRows = """
    INSERT INTO setting VALUES
      ('instance', hex(randomblob(8))), ('salt', hex(randomblob(16))),
      ('revision', 0), ('checkpoints', 0), ('last_deleted_list', 0);
    """

  /// The `Terms` of entries, articles and comments, under the numbers of `SearchDocument`.
  ///
  /// Each commit adds a segment to it. Merging them by 4, as is the default, rewrites each word twice
  /// as often. A merge that is asked for takes any two.
  static let searchIndex = """
    CREATE VIRTUAL TABLE entry_search USING fts5 (title, author, text, content = '', tokenize = ascii);
    INSERT INTO entry_search (entry_search, rank)
      VALUES ('automerge', 16), ('crisismerge', 48), ('usermerge', 2);
    """

  // MARK: Tables

  private static let lists = """
    CREATE TABLE source (
      name TEXT PRIMARY KEY, type TEXT NOT NULL, every INTEGER NOT NULL, max_age INTEGER NOT NULL,
      first_name TEXT,  -- what its entries' identities are made of, if not its present name
      is_removed INTEGER NOT NULL DEFAULT 0,  -- it has left the config
      is_being_cleared INTEGER NOT NULL DEFAULT 0,
      fetches TEXT,  -- what a reader may ask for by an entry's id: 'entry', 'article' or 'nothing'
      -- Of its API key, whose quota it shares with all that have the same.
      key_digest TEXT, daily_quota INTEGER, shared_quota INTEGER, free_304 INTEGER
    ) WITHOUT ROWID;
    CREATE INDEX removed_source ON source (name) WHERE is_removed;

    CREATE TABLE list (
      key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT NOT NULL,
      -- What readers see.
      rank INTEGER NOT NULL, title TEXT, revision INTEGER NOT NULL DEFAULT 0,
      entry_count INTEGER NOT NULL DEFAULT 0, page_size INTEGER NOT NULL,
      has_more INTEGER NOT NULL DEFAULT 0,
      refreshed_at INTEGER, stale_at INTEGER, expires_at INTEGER, last_error TEXT,
      -- Its schedule. A filter has no due time.
      due_at INTEGER, attempted_at INTEGER, failures INTEGER NOT NULL DEFAULT 0,
      fully_refreshed_at INTEGER,
      reported_at INTEGER, reported_cause INTEGER,  -- when cron was last told of its failure
      downloads_due_at INTEGER,  -- when to look for the images and articles that it lacks
      wanted_size INTEGER,   -- while it is left out for max_size: the bytes that it would take
      -- Its config.
      definition TEXT,       -- a digest of all that decides its content
      requests TEXT,         -- a digest of what it asks for, to know it by under another name
      id_prefix TEXT,        -- how its entries' ids start, if it shares none with another list
      removed_at INTEGER,
      -- While its entries borrow its times.
      fetch_number INTEGER,  -- the last fetch that has found it unchanged
      shares_entries INTEGER NOT NULL DEFAULT 0,  -- some of them borrow from another list
      -- For a filter.
      built_from TEXT,       -- a digest of what its members offered
      whole_until INTEGER,   -- from then on, some of its entries may have expired
      -- Its pages.
      may_have_backlog INTEGER NOT NULL DEFAULT 0,  -- an earlier release may have ended it early
      loaded_pages INTEGER, paged_at INTEGER, cursor TEXT
    );
    CREATE INDEX list_by_source ON list (source, wanted_size);
    CREATE INDEX removed_list ON list (key) WHERE removed_at NOTNULL;
    -- Readers' cursors know a list by its key, so none is used twice.
    CREATE TRIGGER list_deleted AFTER DELETE ON list BEGIN
      UPDATE setting SET value = max(value, old.key) WHERE key = 'last_deleted_list';
      DELETE FROM source_state WHERE list = old.key;
      DELETE FROM list_response WHERE list = old.key;
    END;

    -- The source's own note on a list. It may be long, and the list's row is written at each refresh.
    CREATE TABLE source_state (
      list INTEGER PRIMARY KEY,
      is_lasting INTEGER NOT NULL,  -- it stays when the list is closed, or gets another definition
      value TEXT NOT NULL
    );

    -- Negative positions hold what belongs to a list without being on it, such as its channel.
    CREATE TABLE listing (
      list INTEGER NOT NULL, position INTEGER NOT NULL, entry INTEGER NOT NULL,
      PRIMARY KEY (list, position)
    ) WITHOUT ROWID;
    CREATE INDEX listing_by_entry ON listing (entry);

    -- Which entries each list has had. A row outlasts its entry, and holds nothing readable of it.
    CREATE TABLE arrival (
      list INTEGER NOT NULL, seq INTEGER NOT NULL, identity INTEGER NOT NULL,
      entry INTEGER NOT NULL,   -- its key, while the entry with that key has this identity
      origin INTEGER NOT NULL,  -- the fetched list that it came from
      link INTEGER,             -- under `unique`: a checksum of its link
      post_checksum INTEGER,
      arrived_at INTEGER,       -- NULL if it was no news, as when its link had arrived before
      forget_at INTEGER,        -- NULL while it is on the list
      is_cut_off INTEGER NOT NULL DEFAULT 0,  -- it has left because its origin is away
      PRIMARY KEY (list, seq)
    ) WITHOUT ROWID;
    """

  private static let entries = """
    CREATE TABLE entry_content (
      key INTEGER PRIMARY KEY, source TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,
      checksum INTEGER NOT NULL, first_seen_at INTEGER NOT NULL,
      score INTEGER, comment_count INTEGER, published_at INTEGER,
      edited_at INTEGER,  -- when its title or its body last changed
      alias TEXT,  -- the id that its feed gives it now, if that is another
      title TEXT, url TEXT, author TEXT, image_url TEXT, details TEXT NOT NULL, text TEXT, html TEXT,
      UNIQUE (source, id)
    );
    CREATE INDEX entry_by_alias ON entry_content (source, alias) WHERE alias NOTNULL;
    CREATE INDEX entry_by_image ON entry_content (image_url) WHERE image_url NOTNULL;

    -- What changes or is scanned while the content stays, in short rows.
    CREATE TABLE entry_state (
      key INTEGER PRIMARY KEY, refreshed_at INTEGER NOT NULL, stale_at INTEGER NOT NULL,
      expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, fetch_number INTEGER NOT NULL,
      lender INTEGER,             -- the list whose times count if they are later
      home INTEGER,               -- the fetched list that it has last left, or that has brought it
      date INTEGER NOT NULL,      -- when it was published, but no later than it was first seen
      identity INTEGER NOT NULL,  -- a checksum of its source and id
      post_checksum INTEGER,      -- of a post's title, date and text
      backlog_at INTEGER,         -- when it came with what an earlier release had left unread
      size INTEGER NOT NULL, thread_size INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX entry_by_home ON entry_state (home);
    CREATE INDEX entry_by_post_checksum ON entry_state (post_checksum) WHERE post_checksum NOTNULL;

    -- The sources that have `keep`.
    CREATE TABLE keeping (
      source TEXT PRIMARY KEY, duration INTEGER NOT NULL,
      retention INTEGER NOT NULL,        -- how long after a full refresh the origin allows it
      edits INTEGER NOT NULL DEFAULT 0,  -- grows when what it keeps changes
      grace_until INTEGER                -- what a shorter `keep` hides is not deleted before this
    ) WITHOUT ROWID;

    -- Their entries that have left all of their lists.
    CREATE TABLE kept (
      entry INTEGER PRIMARY KEY, source TEXT NOT NULL,
      left_at INTEGER NOT NULL, retention_ends_at INTEGER NOT NULL, until INTEGER NOT NULL
    );
    CREATE INDEX kept_by_end ON kept (source, until);
    """

  private static let threads = """
    CREATE TABLE thread (
      entry INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, truncated INTEGER NOT NULL,
      has_holes INTEGER NOT NULL,   -- some comments have failed to load
      story_comment_count INTEGER,  -- what the story said when they were loaded
      outline INTEGER,              -- the source's checksum of that; NULL to load them again
      refreshed_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, fetch_number INTEGER NOT NULL
    );

    -- A comment keeps its slot wherever it is shown, so that a new one rewrites no other.
    CREATE TABLE comment (
      entry INTEGER NOT NULL, slot INTEGER NOT NULL, depth INTEGER NOT NULL, id INTEGER NOT NULL,
      parent_id INTEGER NOT NULL, removed INTEGER NOT NULL, published_at INTEGER, author TEXT,
      text TEXT, html TEXT,
      UNIQUE (entry, slot)
    );
    CREATE TABLE comment_place (
      entry INTEGER NOT NULL, position INTEGER NOT NULL, slot INTEGER NOT NULL,
      PRIMARY KEY (entry, position)
    ) WITHOUT ROWID;
    """

  private static let responses = """
    -- The last response to each request. Its validators and its checksum outlast its body.
    CREATE TABLE response (
      key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT, role TEXT NOT NULL,
      url TEXT NOT NULL, status INTEGER NOT NULL, content_type TEXT,
      etag TEXT, last_modified TEXT, distrusts_etag INTEGER NOT NULL,
      final_url INTEGER NOT NULL,  -- a checksum of the URL after redirects
      size INTEGER NOT NULL, checksum INTEGER NOT NULL,
      lifetime INTEGER NOT NULL,   -- the seconds of freshness that the server has declared
      fresh_until INTEGER NOT NULL, downloaded_at INTEGER NOT NULL, validated_at INTEGER NOT NULL,
      expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, fetch_number INTEGER NOT NULL,
      has_body INTEGER NOT NULL DEFAULT 1,
      head TEXT
    );
    CREATE INDEX response_by_url ON response (url);

    -- Bodies have a table of their own, so that a 304 rewrites only a short row.
    CREATE TABLE body (key INTEGER PRIMARY KEY, data BLOB NOT NULL);

    -- The lists that were made from each response.
    CREATE TABLE list_response (
      list INTEGER NOT NULL, response INTEGER NOT NULL,
      is_current INTEGER NOT NULL,  -- the list still shows just what that has given
      PRIMARY KEY (list, response)
    ) WITHOUT ROWID;
    CREATE INDEX list_by_response ON list_response (response);
    -- Another body makes a new row, and these can change beside the same one.
    CREATE TRIGGER response_changed AFTER UPDATE OF content_type, final_url, head ON response
    WHEN (old.content_type, old.final_url, coalesce(old.head, ''))
      IS NOT (new.content_type, new.final_url, coalesce(new.head, '')) BEGIN
      UPDATE list_response SET is_current = 0 WHERE response = old.key;
    END;
    CREATE TRIGGER response_deleted AFTER DELETE ON response BEGIN
      DELETE FROM body WHERE key = old.key;
      DELETE FROM list_response WHERE response = old.key;
    END;
    """

  private static let downloads = """
    CREATE TABLE article (
      key INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE,
      source TEXT NOT NULL,  -- whose entry it was fetched for
      made_from INTEGER,     -- for the article of a saved body: the checksum of that body's entry
      size INTEGER NOT NULL, fetched_at INTEGER NOT NULL,
      word_count INTEGER, title TEXT, author TEXT, text TEXT, html TEXT
    );
    CREATE TABLE article_picture (
      article INTEGER NOT NULL, position INTEGER NOT NULL, url TEXT NOT NULL,
      PRIMARY KEY (article, position)
    ) WITHOUT ROWID;

    -- The images, articles and pictures that could not be had.
    CREATE TABLE failed_download (
      key INTEGER PRIMARY KEY, url TEXT NOT NULL, kind TEXT NOT NULL, made_from INTEGER,
      attempted_at INTEGER NOT NULL, failures INTEGER NOT NULL,
      remedy TEXT NOT NULL, retry_at INTEGER, reach INTEGER,  -- what it takes to try again
      error TEXT NOT NULL,
      UNIQUE (url, kind)
    );

    -- The rules of each origin's robots.txt that apply to the worker.
    CREATE TABLE robots (
      origin TEXT PRIMARY KEY, fetched_at INTEGER NOT NULL, rules TEXT NOT NULL
    ) WITHOUT ROWID;
    """

  private static let search = """
    \(searchIndex)

    -- The documents whose words are still to be added: by the end of the transaction, or else by
    -- the next pruning.
    CREATE TABLE unindexed (key INTEGER PRIMARY KEY, is_backlog INTEGER NOT NULL);
    CREATE INDEX unindexed_now ON unindexed (key) WHERE NOT is_backlog;
    """

  private static let bookkeeping = """
    CREATE TABLE setting (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

    CREATE TABLE pause (
      scope TEXT PRIMARY KEY,  -- a host or a URL
      kind TEXT NOT NULL, source TEXT, since INTEGER NOT NULL, until INTEGER NOT NULL,
      reason TEXT NOT NULL
    ) WITHOUT ROWID;

    CREATE TABLE quota (
      source TEXT PRIMARY KEY, starts_at INTEGER NOT NULL, resets_at INTEGER NOT NULL,
      units INTEGER NOT NULL DEFAULT 0, not_modified INTEGER NOT NULL DEFAULT 0,
      exhausted INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID;

    -- Hour zero holds the running totals.
    CREATE TABLE activity (
      hour INTEGER PRIMARY KEY, downloaded INTEGER NOT NULL, not_modified INTEGER NOT NULL,
      failed INTEGER NOT NULL, hits INTEGER NOT NULL, misses INTEGER NOT NULL
    );

    -- The worker's replies to readers' requests.
    CREATE TABLE answer (
      ticket TEXT PRIMARY KEY, answered_at INTEGER NOT NULL, code TEXT, message TEXT, summary TEXT
    ) WITHOUT ROWID;
    """

  // MARK: Views

  /// What the store, the library and the public views share.
  private static let privateViews = """
    -- Readers see nothing of what has left the config.
    CREATE VIEW removed_sources AS SELECT name FROM source WHERE is_removed;
    CREATE VIEW removed_lists AS SELECT key FROM list WHERE removed_at NOTNULL;
    CREATE VIEW shown_lists AS SELECT * FROM list WHERE removed_at ISNULL;

    CREATE VIEW hidden_entries AS
      SELECT key FROM entry_state AS s
      WHERE (SELECT source FROM entry_content WHERE key = s.key) IN removed_sources
        OR home IN removed_lists AND NOT EXISTS (
          SELECT 1 FROM listing CROSS JOIN list AS l ON l.key = listing.list
          WHERE entry = s.key AND due_at NOTNULL AND removed_at ISNULL);

    -- Images are shared, so they go by what shows them.
    CREATE VIEW hidden_responses AS
      SELECT key FROM response AS r WHERE CASE
        WHEN role = 'removed' THEN 1
        WHEN NOT \(isAnyRemoved) THEN 0
        WHEN role = 'image' THEN NOT EXISTS (
            SELECT 1 FROM entry_content AS c WHERE image_url = r.url AND NOT \(isHidden))
          AND NOT EXISTS (
            SELECT 1 FROM article_picture AS p CROSS JOIN article AS a ON a.key = p.article
              CROSS JOIN entry_content AS c ON c.url = a.url
            WHERE p.url = r.url AND NOT \(isHidden))
        ELSE source IN removed_sources OR (
          SELECT min(list IN removed_lists) FROM list_response WHERE response = r.key) END;

    CREATE VIEW shown_responses AS
      SELECT * FROM response AS shown
      WHERE has_body AND NOT EXISTS (SELECT 1 FROM hidden_responses WHERE key = shown.key);

    CREATE VIEW response_sizes AS
      SELECT key, source, role, url, used_at, expires_at, has_body, 300 + has_body * size AS size
      FROM response;

    -- The later of an entry's own times and those that it borrows.
    CREATE VIEW entry_times AS
      SELECT s.key,
        max(s.refreshed_at, coalesce(l.refreshed_at, 0)) AS refreshed_at,
        CASE WHEN l.refreshed_at >= s.refreshed_at THEN l.stale_at ELSE s.stale_at END AS stale_at,
        max(s.expires_at, coalesce(l.expires_at, 0)) AS expires_at,
        max(s.fetch_number, coalesce(l.fetch_number, 0)) AS fetch_number
      FROM entry_state AS s LEFT JOIN list AS l ON l.key = s.lender;

    -- What is on one of these is kept from when that expires, also with no worker running.
    CREATE VIEW keeping_lists AS
      SELECT *, min(expires_at + duration, retention_ends_at) AS kept_until FROM (
        SELECT key, source, duration, expires_at,
          coalesce(fully_refreshed_at, refreshed_at) + retention AS retention_ends_at
        FROM list JOIN keeping USING (source)
        WHERE due_at NOTNULL AND expires_at NOTNULL AND wanted_size ISNULL);

    -- An entry with its times. With a join here, SQLite would copy all entries for a query that has
    -- them after a LEFT JOIN.
    CREATE VIEW entry AS
      SELECT key, source, id, kind, first_seen_at, score, comment_count, published_at, edited_at,
        title, url, author, image_url, details, text, html,
        (SELECT refreshed_at FROM entry_times WHERE key = c.key) AS refreshed_at,
        (SELECT stale_at FROM entry_times WHERE key = c.key) AS stale_at,
        CASE WHEN \(isAnyRemoved) AND \(isHidden) THEN 0
          ELSE (SELECT max(expires_at, \(keptUntil)) FROM entry_times WHERE key = c.key)
        END AS expires_at
      FROM entry_content AS c;

    -- The first megabyte of each text: FTS5 holds a row's words in memory, at 30 times their size.
    CREATE VIEW entry_words AS
      SELECT key, \(start(of: "title")), \(start(of: "author")), \(start(of: "text"))
      FROM entry_content WHERE coalesce(title, author, text) NOTNULL;

    -- The units that count against a quota. The sources that have one key spend together.
    CREATE VIEW quota_spending AS
      SELECT source, key_digest, starts_at, resets_at, units, not_modified, exhausted,
        units + not_modified * (free_304 IS NOT 1) AS spent
      FROM quota LEFT JOIN source ON name = source;

    -- `entry` is NULL while that is not stored.
    CREATE VIEW arrival_log AS
      SELECT list, seq, link, arrived_at, forget_at ISNULL AS is_on_list, is_cut_off,
        (SELECT key FROM entry_state WHERE key = a.entry AND identity = a.identity) AS entry
      FROM arrival AS a;
    """

  /// The contract of docs/views.md. Each hides what has expired by itself, with no worker running.
  private static let publicViews = """
    CREATE VIEW lists AS
      SELECT name, source, title, revision,
        CASE WHEN expires_at ISNULL OR expires_at <= \(now) THEN 0
          WHEN whole_until <= \(now) THEN (SELECT count(*) FROM list_entries WHERE list = name)
          ELSE entry_count END AS entry_count,
        has_more, refreshed_at, stale_at, expires_at, last_error
      FROM shown_lists;

    CREATE VIEW entries AS
      SELECT source, id, kind, title, url, author, text, html, published_at, image_url, score,
        comment_count, details, first_seen_at, refreshed_at
      FROM entry WHERE expires_at > \(now);

    CREATE VIEW list_entries AS
      SELECT l.name AS list, position, e.source, id, kind, e.title, url, author, text, html,
        published_at, image_url, score, comment_count, details, first_seen_at, e.refreshed_at
      FROM shown_lists AS l
        JOIN listing ON listing.list = l.key JOIN entry AS e ON e.key = listing.entry
      WHERE position > 0 AND l.expires_at > \(now)
        AND (whole_until ISNULL OR whole_until > \(now) OR e.expires_at > \(now));

    CREATE VIEW arrivals AS
      SELECT seq, l.name AS list, e.source, id, arrived_at
      FROM shown_lists AS l
        JOIN arrival AS a ON a.list = l.key
        JOIN entry_state AS s ON s.key = a.entry AND s.identity = a.identity
        JOIN entry AS e ON e.key = a.entry
      WHERE arrived_at NOTNULL AND e.expires_at > \(now);

    CREATE VIEW hn_stories AS
      SELECT list, position, CAST(id AS INTEGER) AS id, kind AS type, title, url, author, score,
        comment_count, published_at, text
      FROM list_entries WHERE kind IN ('story', 'job', 'poll');

    -- Where two sources hold the same thing, these three show the later copy.
    CREATE VIEW hn_threads AS
      SELECT CAST(e.id AS INTEGER) AS story_id, truncated, max(t.refreshed_at) AS refreshed_at
      FROM thread AS t JOIN entry AS e ON e.key = t.entry
      WHERE min(t.expires_at, e.expires_at) > \(now) GROUP BY e.id;

    CREATE VIEW hn_comments AS
      SELECT story_id, position, depth, id, parent_id, author, text, html, published_at, removed
      FROM (
        SELECT CAST(e.id AS INTEGER) AS story_id, t.entry, max(t.refreshed_at)
        FROM thread AS t JOIN entry AS e ON e.key = t.entry
        WHERE min(t.expires_at, e.expires_at) > \(now) GROUP BY e.id
      ) JOIN comment_place USING (entry) CROSS JOIN comment USING (entry, slot);

    CREATE VIEW hn_users AS
      SELECT id, karma, created_at, about FROM (
        SELECT title AS id, score AS karma, published_at AS created_at, text AS about,
          max(refreshed_at)
        FROM entries WHERE kind = 'user' GROUP BY entries.id);

    CREATE VIEW youtube_videos AS
      SELECT source, id, title, text AS description,
        json_extract(details, '$.channel_id') AS channel_id, author AS channel_title, published_at,
        json_extract(details, '$.duration_seconds') AS duration_seconds,
        json_extract(details, '$.view_count') AS view_count, score AS like_count, comment_count,
        json_extract(details, '$.live_status') AS live_status, image_url
      FROM entries WHERE kind = 'video';

    CREATE VIEW youtube_channels AS
      SELECT source, substr(id, 9) AS id, json_extract(details, '$.handle') AS handle, title,
        text AS description, score AS subscriber_count,
        json_extract(details, '$.video_count') AS video_count, image_url
      FROM entries WHERE kind = 'channel';

    CREATE VIEW responses AS
      SELECT source, url, status, content_type, etag,
        (SELECT data FROM body WHERE key = r.key) AS body, validated_at
      FROM shown_responses AS r
      WHERE role != 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND source IS r.source AND role != 'image'
          AND has_body AND (validated_at, key) > (r.validated_at, r.key));

    CREATE VIEW images AS
      SELECT url, content_type, (SELECT data FROM body WHERE key = r.key) AS data
      FROM shown_responses AS r
      WHERE role = 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND role = 'image'
          AND (validated_at, key) > (r.validated_at, r.key));

    CREATE VIEW articles AS
      SELECT url, title, author, text, html, word_count, fetched_at FROM article
      WHERE EXISTS (SELECT 1 FROM entry WHERE entry.url = article.url AND expires_at > \(now));
    """

  // MARK: Parts of the views

  private static let now = "CAST(strftime('%s', 'now') AS INTEGER)"

  /// SQLite works this out once for a query, and mostly need not look at any row after that.
  private static let isAnyRemoved =
    "(EXISTS (SELECT 1 FROM removed_lists) OR EXISTS (SELECT 1 FROM removed_sources))"

  /// Of the entry `c`.
  private static let isHidden = "EXISTS (SELECT 1 FROM hidden_entries WHERE key = c.key)"

  /// Until when the entry `c` is kept, or zero.
  private static let keptUntil = """
    CASE WHEN c.source NOT IN (SELECT source FROM keeping) THEN 0 ELSE coalesce(
      (SELECT until FROM kept WHERE entry = c.key),
      (SELECT max(kept_until) FROM listing CROSS JOIN keeping_lists AS l ON l.key = listing.list
        WHERE entry = c.key AND position > 0),
      0) END
    """

  private static func start(of column: String) -> String {
    "CAST(substr(CAST(\(column) AS BLOB), 1, 1000000) AS TEXT) AS \(column)"
  }
}
