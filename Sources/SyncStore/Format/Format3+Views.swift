// Readers see nothing of what has left the config.
extension Format3 {
  static let views = hiding + entries + lists + responses

  private static let now = Format1.now
  /// SQLite works this out once for a query, and mostly need not look at any row after that.
  private static let isAnyRemoved = """
    (EXISTS (SELECT 1 FROM removed_lists) OR EXISTS (SELECT 1 FROM removed_sources))
    """

  private static let hiding = """
    CREATE VIEW removed_lists AS SELECT key FROM list_state WHERE removed_at NOTNULL;
    CREATE VIEW removed_sources AS SELECT name FROM source WHERE is_removed;

    CREATE VIEW hidden_entries AS
      SELECT key FROM entry_state AS s
      WHERE (SELECT source FROM entry_content WHERE key = s.key) IN removed_sources
        OR home IN removed_lists AND NOT EXISTS (
          SELECT 1 FROM listing CROSS JOIN list_state AS l ON l.key = listing.list
          WHERE entry = s.key AND due_at NOTNULL AND removed_at ISNULL);

    -- Images are shared, so they go by what shows them.
    CREATE VIEW hidden_responses AS
      SELECT key FROM response AS r WHERE CASE
        WHEN role = 'removed' THEN 1
        WHEN NOT \(isAnyRemoved) THEN 0
        WHEN role = 'image' THEN NOT EXISTS (
            SELECT 1 FROM entry_content AS c WHERE image_url = r.url AND NOT \(isHidden("c.key")))
          AND NOT EXISTS (
            SELECT 1 FROM article_picture AS p CROSS JOIN article AS a ON a.key = p.article
              CROSS JOIN entry_content AS c ON c.url = a.url
            WHERE p.url = r.url AND NOT \(isHidden("c.key")))
        ELSE source IN removed_sources OR list IN removed_lists END;

    CREATE VIEW shown_responses AS
      SELECT * FROM response AS shown
      WHERE NOT EXISTS (SELECT 1 FROM hidden_responses WHERE key = shown.key);
    """

  private static let entries = """
    -- With a join here, SQLite would copy all entries for a query that has them after a LEFT JOIN.
    CREATE VIEW entry AS
      SELECT key, source, id, kind, first_seen_at, score, comment_count, published_at, title, url,
        author, image_url, details, text, html,
        (SELECT refreshed_at FROM entry_times WHERE key = c.key) AS refreshed_at,
        (SELECT stale_at FROM entry_times WHERE key = c.key) AS stale_at,
        CASE WHEN \(isAnyRemoved) AND \(isHidden("c.key")) THEN 0
          ELSE (SELECT max(expires_at, \(Format2.keptUntil)) FROM entry_times WHERE key = c.key)
        END AS expires_at
      FROM entry_content AS c;

    CREATE VIEW arrivals AS
      SELECT seq, l.name AS list, e.source, id, arrived_at
      FROM list_state AS l
        JOIN arrival AS a ON a.list = l.key
        JOIN entry_state AS s ON s.key = a.entry AND s.identity = a.identity
        JOIN entry AS e ON e.key = a.entry
      WHERE arrived_at NOTNULL AND removed_at ISNULL AND e.expires_at > \(now);
    """

  private static let lists = """
    CREATE VIEW list_summaries AS
      SELECT key, name, source, rank, title, revision, entry_count, page_size, has_more,
        refreshed_at, stale_at, expires_at, due_at, last_error, whole_until
      FROM list_state WHERE removed_at ISNULL;

    CREATE VIEW lists AS
      SELECT name, source, title, revision,
        CASE WHEN expires_at ISNULL OR expires_at <= \(now) THEN 0
          WHEN whole_until <= \(now) THEN (SELECT count(*) FROM list_entries WHERE list = name)
          ELSE entry_count END AS entry_count,
        has_more, refreshed_at, stale_at, expires_at, last_error
      FROM list_summaries;

    DROP VIEW list_entries;
    CREATE VIEW list_entries AS
      SELECT l.name AS list, position, e.source, id, kind, e.title, url, author, text, html,
        published_at, image_url, score, comment_count, details, first_seen_at, e.refreshed_at
      FROM list_summaries AS l
        JOIN listing ON listing.list = l.key JOIN entry AS e ON e.key = listing.entry
      WHERE position > 0 AND l.expires_at > \(now)
        AND (whole_until ISNULL OR whole_until > \(now) OR e.expires_at > \(now));
    """

  private static let responses = """
    CREATE VIEW responses AS
      SELECT source, url, status, content_type, etag,
        (SELECT data FROM body WHERE key = r.key) AS body, validated_at
      FROM shown_responses AS r
      WHERE role != 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND source IS r.source AND role != 'image'
          AND (validated_at, key) > (r.validated_at, r.key));

    CREATE VIEW images AS
      SELECT url, content_type, (SELECT data FROM body WHERE key = r.key) AS data
      FROM shown_responses AS r
      WHERE role = 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND role = 'image'
          AND (validated_at, key) > (r.validated_at, r.key));
    """

  private static func isHidden(_ entry: String) -> String {
    "EXISTS (SELECT 1 FROM hidden_entries WHERE key = \(entry))"
  }
}
