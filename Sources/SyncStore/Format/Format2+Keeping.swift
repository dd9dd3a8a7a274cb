// Entries that outlast their lists, for a source's `keep`.
extension Format2 {
  static let keeping = """
    -- The sources that have it.
    CREATE TABLE keeping (
      source TEXT PRIMARY KEY, duration INTEGER NOT NULL,
      retention INTEGER NOT NULL,          -- how long after a full refresh the origin allows it
      edits INTEGER NOT NULL DEFAULT 0     -- grows when the content of a kept entry changes
    ) WITHOUT ROWID;

    -- Their entries that have left all fetched lists, each with the last of those.
    CREATE TABLE kept (
      entry INTEGER PRIMARY KEY, source TEXT NOT NULL, list INTEGER NOT NULL,
      left_at INTEGER NOT NULL, retention_ends_at INTEGER NOT NULL, until INTEGER NOT NULL
    );
    CREATE INDEX kept_by_end ON kept (source, until);

    -- Their lists. What is on one is kept from when that expires, also with no worker running.
    CREATE VIEW keeping_lists AS
      SELECT *, min(expires_at + duration, retention_ends_at) AS kept_until FROM (
        SELECT key, source, duration, expires_at,
          coalesce(thorough_at, refreshed_at) + retention AS retention_ends_at
        FROM list_state JOIN keeping USING (source)
        WHERE due_at NOTNULL AND expires_at NOTNULL AND wanted_size ISNULL);

    -- For the library.
    CREATE VIEW kept_entries AS SELECT entry FROM kept;

    """

  /// Until when the entry `c` is kept, or zero.
  static let keptUntil = """
    CASE WHEN c.source NOT IN (SELECT source FROM keeping) THEN 0 ELSE coalesce(
      (SELECT until FROM kept WHERE entry = c.key),
      (SELECT max(kept_until) FROM listing CROSS JOIN keeping_lists AS l ON l.key = listing.list
        WHERE entry = c.key AND position > 0),
      0) END
    """
}
