/// All that a cache consists of. A new one is made from this, and an upgraded one is made to match.
///
/// Times are Unix seconds. Long values come last in their rows, where they cost nothing until they
/// are read. Readers bring their own SQLite, so nothing here is newer than 3.31.
enum Schema {
  static let script = [
    lists, filters, entries, threads, responses, downloads, search, bookkeeping, tallies,
    privateViews, publicViews,
  ].joined(separator: "\n")

  /// These come with the first article, so that a cache without any does not pay for them.
  static let indexesForArticles = """
    CREATE INDEX IF NOT EXISTS entry_by_url ON entry_content (url) WHERE url NOTNULL;
    CREATE INDEX IF NOT EXISTS picture_by_url ON article_picture (url);
    """

  /// These come once a cache is large. A smaller one is as quick to scan, and each index takes a page in
  /// the file and in each commit.
  static let indexesForLargeCache = """
    CREATE INDEX IF NOT EXISTS entry_by_source ON entry_content (source, published_at);
    CREATE INDEX IF NOT EXISTS entry_by_publication ON entry_content (published_at);
    CREATE INDEX IF NOT EXISTS entry_by_kind ON entry_content (kind) WHERE \(isOfOwnView);
    CREATE INDEX IF NOT EXISTS loose_entry ON entry_state (expires_at) WHERE is_loose;
    CREATE INDEX IF NOT EXISTS arrival_by_seq ON arrival (seq);
    CREATE INDEX IF NOT EXISTS arrival_by_link ON arrival (list, link) WHERE link NOTNULL;
    CREATE INDEX IF NOT EXISTS arrival_on_list ON arrival (entry, list) WHERE forget_at ISNULL;
    CREATE INDEX IF NOT EXISTS departure_by_identity ON arrival (identity, list)
      WHERE forget_at NOTNULL;
    CREATE INDEX IF NOT EXISTS departure_by_words ON arrival (post_checksum, list)
      WHERE forget_at NOTNULL AND post_checksum NOTNULL;
    """

  /// These come with the first filter that needs them, in a large cache.
  static let indexForUnique =
    "CREATE INDEX IF NOT EXISTS entry_by_link ON entry_state (link) WHERE link NOTNULL"
  static let indexForAge = "CREATE INDEX IF NOT EXISTS entry_by_date ON entry_state (date)"

  static let firstRows = """
    INSERT INTO setting VALUES
      ('instance', hex(randomblob(8))), ('salt', hex(randomblob(16))),
      ('revision', 0), ('checkpoints', 0), ('last_deleted_list', 0);
    INSERT INTO tally (source) VALUES ('');
    """

  /// The `Terms` of entries, articles and comments, under the numbers of `SearchDocument`.
  ///
  /// Each commit adds a segment to it. Merging them by 4, as is the default, rewrites each word twice
  /// as often. A merge that is asked for takes any two. With the default `hashsize`, a large commit would
  /// add a segment for each megabyte.
  static let searchIndex = """
    CREATE VIRTUAL TABLE entry_search USING fts5 (title, author, text, content = '', tokenize = ascii);
    INSERT INTO entry_search (entry_search, rank)
      VALUES ('automerge', 16), ('crisismerge', 48), ('usermerge', 2), ('hashsize', 6000000);
    """

  // MARK: Tables

  private static let lists = """
    CREATE TABLE source (
      name TEXT PRIMARY KEY, type TEXT NOT NULL, every INTEGER NOT NULL, max_age INTEGER NOT NULL,
      allows_rhythms INTEGER NOT NULL DEFAULT 0,  -- `every` is only the mean for some of its lists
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
      entered_count INTEGER NOT NULL DEFAULT 0,  -- how often an entry has come onto it
      refreshed_at INTEGER, stale_at INTEGER, expires_at INTEGER, last_error TEXT,
      -- Its schedule. A filter has no due time.
      due_at INTEGER, attempted_at INTEGER, failures INTEGER NOT NULL DEFAULT 0,
      fully_refreshed_at INTEGER,
      interval INTEGER,  -- the seconds between its refreshes at present, on average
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
      whole_until INTEGER,   -- from then on, some of its entries may have expired; see `Gaps`
      -- Its pages.
      may_have_backlog INTEGER NOT NULL DEFAULT 0,  -- an earlier release may have ended it early
      loaded_pages INTEGER, paged_at INTEGER, cursor TEXT,
      -- Its `Rhythm`, if it has been looked at. The rate and the weight are in millionths.
      looked_at INTEGER, posts_per_day INTEGER, watched_time INTEGER, beat INTEGER, weight INTEGER,
      posts_by_slot BLOB
    );
    CREATE INDEX list_by_source ON list (source, wanted_size);
    CREATE INDEX removed_list ON list (key) WHERE removed_at NOTNULL;
    -- Readers' cursors know a list by its key, so none is used twice.
    CREATE TRIGGER list_deleted AFTER DELETE ON list BEGIN
      UPDATE setting SET value = max(value, old.key) WHERE key = 'last_deleted_list';
      DELETE FROM source_state WHERE list = old.key;
      DELETE FROM list_response WHERE list = old.key;
      DELETE FROM evaluation WHERE list = old.key;
    END;

    -- The source's own note on a list. It may be long, and the list's row is written at each refresh.
    CREATE TABLE source_state (
      list INTEGER PRIMARY KEY,
      is_lasting INTEGER NOT NULL,  -- it stays when the list is closed, or gets another definition
      value TEXT NOT NULL
    );

    -- An entry keeps its slot while others come and go around it. Negative slots hold what belongs
    -- to a list without being on it, such as its channel. A negative entry is a gap on a filter.
    CREATE TABLE listing (
      list INTEGER NOT NULL, slot INTEGER NOT NULL, entry INTEGER NOT NULL,
      PRIMARY KEY (list, slot)
    ) WITHOUT ROWID;
    CREATE INDEX listing_by_entry ON listing (entry, list);

    -- A list's order is some runs of consecutive slots. In each, a slot is its position plus `shift`.
    CREATE TABLE run (
      list INTEGER NOT NULL, last_position INTEGER NOT NULL,
      first_slot INTEGER NOT NULL, shift INTEGER NOT NULL,
      PRIMARY KEY (list, last_position)
    ) WITHOUT ROWID;
    CREATE INDEX run_by_slot ON run (list, first_slot, shift);

    -- The numbers from 1 to each list's length. SQLite can seek and sort by these, but not by a sum.
    CREATE TABLE place (
      list INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (list, position)
    ) WITHOUT ROWID;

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

  /// What lets a filter look only at the entries that have changed.
  private static let filters = """
    -- A filter that has no row here is evaluated as a whole.
    CREATE TABLE evaluation (
      list INTEGER PRIMARY KEY, evaluated_at INTEGER NOT NULL,
      last_change INTEGER NOT NULL,  -- the last that it has taken in
      offers INTEGER NOT NULL,       -- a checksum of which members it has chosen from
      has_all INTEGER NOT NULL,      -- no entry matches but those on the list and in reserve
      reserve TEXT NOT NULL          -- the keys of the next entries beyond its limit, as JSON
    );

    -- The entries that have come, gone, moved or been edited, with the link that each had until then.
    CREATE TABLE entry_change (seq INTEGER PRIMARY KEY, entry INTEGER NOT NULL, link INTEGER);
    """

  private static let entries = """
    CREATE TABLE entry_content (
      key INTEGER PRIMARY KEY, source TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,
      checksum INTEGER NOT NULL, first_seen_at INTEGER NOT NULL,
      score INTEGER, comment_count INTEGER, published_at INTEGER,
      edited_at INTEGER,  -- when its title or its body last changed
      alias TEXT,  -- the id that its feed gives it now, if that is another
      title TEXT, url TEXT, author TEXT, image_url TEXT, details TEXT NOT NULL, text TEXT, html TEXT,
      UNIQUE (id, source)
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
      link INTEGER,               -- a checksum of its URL, as `unique` compares it
      is_loose INTEGER NOT NULL DEFAULT 0,  -- it is on no fetched list, and is not kept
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
      refreshed_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, fetch_number INTEGER NOT NULL,
      read_whole_at INTEGER,        -- since then, only its new comments were asked for
      note TEXT                     -- the source's own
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
}
