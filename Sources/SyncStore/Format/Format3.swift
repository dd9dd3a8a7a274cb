import SyncCache
import SyncCore
internal import SyncSQLite

/// Takes a file from format 2 to format 3. It leaves the entries' content where it is.
enum Format3 {
  static func migrate(_ db: Connection) throws {
    try db.execute(script: withoutViews + columns + homes + settings + views)
    try addPostChecksums(db)
    try hideRandomParts(db)
    // They hold only for the release that has made them.
    try db.run("DELETE FROM receipt")
  }

  private static let withoutViews = [
    "list", "lists", "list_summaries", "entry", "responses", "images", "arrivals", "kept_entries",
  ].map { "DROP VIEW \($0);" }.joined()

  private static let columns = """
    -- What has left the config is hidden, and ends by time or for room like anything else.
    ALTER TABLE list_state ADD COLUMN removed_at INTEGER;
    ALTER TABLE source ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX removed_list ON list_state (key) WHERE removed_at NOTNULL;
    CREATE INDEX removed_source ON source (name) WHERE is_removed;

    -- A digest of what the list asks its origin, by which it is known under another name.
    ALTER TABLE list_state ADD COLUMN requests TEXT;
    -- For a list that shares no entry with another: how their ids start.
    ALTER TABLE list_state ADD COLUMN id_prefix TEXT;
    INSERT INTO setting VALUES ('last_deleted_list', 0);
    CREATE TRIGGER list_key_spent AFTER DELETE ON list_state BEGIN
      UPDATE setting SET value = max(value, old.key) WHERE key = 'last_deleted_list';
    END;
    -- What its entries' identities are made of, if that is not its present name.
    ALTER TABLE source ADD COLUMN first_name TEXT;

    -- The fetched list that the entry has last left, or else the one that has brought it.
    ALTER TABLE entry_state ADD COLUMN home INTEGER;
    ALTER TABLE entry_state ADD COLUMN post_checksum INTEGER;
    ALTER TABLE arrival ADD COLUMN post_checksum INTEGER;

    -- The list that was last made of it.
    ALTER TABLE response ADD COLUMN list INTEGER;
    CREATE INDEX line_by_name ON receipt_line (name);
    UPDATE response SET list = (SELECT list FROM receipt_line WHERE name = response.name)
    WHERE role = 'ordinary';
    DROP INDEX line_by_name;
    CREATE INDEX response_by_list ON response (list) WHERE list NOTNULL;

    -- Until then, what a shorter `keep` has hidden is not deleted.
    ALTER TABLE keeping ADD COLUMN grace_until INTEGER;
    -- For the article of a saved body: the checksum of that body's entry.
    ALTER TABLE article ADD COLUMN made_from INTEGER;
    -- The image that the pause is on. It ends when nothing shows that any more.
    ALTER TABLE pause ADD COLUMN image TEXT;

    UPDATE pause SET image = substr(scope, 2, instr(substr(scope, 2), ' ') - 1)
    WHERE scope GLOB ' * image' OR (scope GLOB ' * link' AND kind != 'asked');
    UPDATE source SET account = NULL;
    """

  private static let homes = """
    CREATE TEMP TABLE last_arrival (entry INTEGER PRIMARY KEY, list INTEGER);
    REPLACE INTO last_arrival
      SELECT entry, list FROM arrival JOIN list_state AS l ON l.key = list
        JOIN entry_state AS s ON s.key = entry AND s.identity = arrival.identity
      WHERE due_at NOTNULL ORDER BY seq;
    UPDATE entry_state SET home = coalesce(
      (SELECT min(list) FROM listing JOIN list_state AS l ON l.key = list
        WHERE entry = entry_state.key AND due_at NOTNULL),
      (SELECT list FROM kept WHERE entry = entry_state.key),
      (SELECT list FROM last_arrival WHERE entry = entry_state.key));
    DROP TABLE last_arrival;
    CREATE INDEX entry_by_home ON entry_state (home);

    UPDATE list_state SET id_prefix = CASE
      WHEN name = source THEN ''
      WHEN source IN (SELECT name FROM source WHERE type = 'json')
        THEN substr(name, length(source) + 2) || ':'
      ELSE (SELECT substr(id, 1, 9) FROM entry_state JOIN entry_content USING (key)
        WHERE home = list_state.key LIMIT 1) END
    WHERE due_at NOTNULL AND source IN (SELECT name FROM source WHERE type IN ('feed', 'json'));

    CREATE TEMP TABLE old_kept AS SELECT entry, source, left_at, retention_ends_at, until FROM kept;
    DROP TABLE kept;
    -- The entries that have left all configured lists of a source with `keep`.
    CREATE TABLE kept (
      entry INTEGER PRIMARY KEY, source TEXT NOT NULL,
      left_at INTEGER NOT NULL, retention_ends_at INTEGER NOT NULL, until INTEGER NOT NULL
    );
    CREATE INDEX kept_by_end ON kept (source, until);
    INSERT INTO kept SELECT * FROM old_kept;
    DROP TABLE old_kept;
    """

  private static let settings = """
    INSERT INTO setting SELECT 'trusted_at', max(attempted_at) FROM list_state;
    INSERT INTO setting SELECT 'confirmed_at', value FROM setting WHERE key = 'trusted_at';
    -- That was the default. A config that names it sets it again.
    DELETE FROM setting WHERE key = 'max_entries' AND value = 1000;
    """

  private static func addPostChecksums(_ db: Connection) throws {
    let posts: SQL =
      "SELECT key, title, url, text, published_at FROM entry_content WHERE kind = 'post'"
    try db.forEachRow(posts) { row in
      var post = Entry(id: "", kind: .post)
      post.title = try row["title"]
      post.url = try row["url"]
      post.text = try row["text"]
      post.publishedAt = try row["published_at"]
      let key: Int = try row["key"]
      try db.run("UPDATE entry_state SET post_checksum = \(post.postChecksum) WHERE key = \(key)")
      return true
    }
    try db.execute(
      script: """
        CREATE INDEX entry_by_post_checksum ON entry_state (post_checksum)
          WHERE post_checksum NOTNULL;
        UPDATE arrival SET post_checksum = (
          SELECT post_checksum FROM entry_state AS s JOIN entry_content USING (key)
          WHERE key = arrival.entry AND s.identity = arrival.identity AND published_at NOTNULL)
        WHERE entry IN (SELECT key FROM entry_state WHERE post_checksum NOTNULL);
        """)
  }
}
