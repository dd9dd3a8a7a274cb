import SyncCache
import SyncCore

extension Schema {
  /// What the store, the library and the public views share.
  static let privateViews = """
    -- Readers see nothing of what has left the config.
    CREATE VIEW removed_sources AS SELECT name FROM source WHERE is_removed;
    CREATE VIEW removed_lists AS SELECT key FROM list WHERE removed_at NOTNULL;
    CREATE VIEW shown_lists AS SELECT * FROM list WHERE removed_at ISNULL;

    -- The way from a list to its entries. They are in order by `last_position` and `slot`.
    CREATE VIEW ordered_listing AS
      SELECT run.list, last_position, slot, slot - shift AS position, entry
      FROM run CROSS JOIN listing ON listing.list = run.list
        AND slot BETWEEN first_slot AND last_position + shift;

    -- The way from an entry to its lists.
    CREATE VIEW entry_positions AS
      SELECT entry, list, slot, slot - (
        SELECT shift FROM run WHERE run.list = listing.list AND first_slot <= slot
        ORDER BY first_slot DESC LIMIT 1) AS position
      FROM listing WHERE +slot > 0;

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
      SELECT key, source, role, url, used_at, expires_at, has_body,
        \(sizeOfRecord) + has_body * size AS size
      FROM response;

    -- The later of an entry's own times and those that it borrows.
    CREATE VIEW entry_times AS
      SELECT s.key, lender,
        max(s.refreshed_at, coalesce(l.refreshed_at, 0)) AS refreshed_at,
        CASE WHEN l.refreshed_at >= s.refreshed_at THEN l.stale_at ELSE s.stale_at END AS stale_at,
        max(s.expires_at, coalesce(l.expires_at, 0)) AS expires_at,
        max(s.fetch_number, coalesce(l.fetch_number, 0)) AS fetch_number
      FROM entry_state AS s LEFT JOIN list AS l ON l.key = s.lender;

    -- No entry expires before one of its times here has come, so the few that have are quickly found.
    CREATE VIEW expiries AS
      SELECT key AS entry, expires_at AS time FROM entry_state WHERE is_loose
      UNION ALL SELECT entry, until FROM source CROSS JOIN kept ON kept.source = name
      UNION ALL SELECT entry, coalesce(expires_at, 0) FROM list CROSS JOIN listing ON list = key
        WHERE due_at NOTNULL;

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
        CASE kind WHEN 'item' THEN (
          SELECT name FROM entry_state CROSS JOIN list ON list.key = home WHERE entry_state.key = c.key)
        END AS origin,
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
      SELECT list, seq, arrived_at, forget_at ISNULL AS is_on_list, is_cut_off,
        (SELECT key FROM entry_state WHERE key = a.entry AND identity = a.identity) AS entry
      FROM arrival AS a;
    """

  /// The contract of docs/views.md. Each hides what has expired by itself, with no worker running.
  static let publicViews = """
    -- A filter's count is less what has expired since it was built. See `Gaps`.
    CREATE VIEW lists AS
      SELECT name, source, title, revision,
        CASE WHEN expires_at ISNULL OR expires_at <= \(now) THEN 0
          WHEN whole_until = \(Gaps.anywhere.unixSeconds) THEN (SELECT count(*) FROM list_entries WHERE list = name)
          WHEN whole_until <= \(now) THEN entry_count - (
            SELECT count(DISTINCT listing.entry) FROM expiries
              CROSS JOIN listing ON listing.entry = expiries.entry AND list = shown_lists.key
              CROSS JOIN entry ON entry.key = listing.entry
            WHERE time <= \(now) AND entry.expires_at <= \(now))
          ELSE entry_count END AS entry_count,
        has_more, refreshed_at, stale_at, expires_at, last_error
      FROM shown_lists;

    CREATE VIEW entries AS
      SELECT source, id, kind, title, url, author, text, html, published_at, image_url, score,
        comment_count, details, first_seen_at, refreshed_at
      FROM entry WHERE expires_at > \(now);

    -- Slot and position each follow from the other, so that a query can start from either.
    CREATE VIEW list_entries AS
      SELECT l.name AS list, place.position, e.source, id, kind, e.title, url, author, text, html,
        published_at, image_url, score, comment_count, details, first_seen_at, e.refreshed_at
      FROM shown_lists AS l
        JOIN place ON place.list = l.key
        JOIN entry_positions AS p ON p.list = l.key AND p.position = place.position
          AND slot = place.position + (
            SELECT shift FROM run WHERE run.list = l.key AND last_position >= place.position
            ORDER BY last_position LIMIT 1)
        JOIN entry AS e ON e.key = p.entry
      WHERE l.expires_at > \(now)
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
      FROM list_entries WHERE kind IN ('story', 'job', 'poll') AND \(isOfOwnView);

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
        FROM entries WHERE kind = 'user' AND \(isOfOwnView) GROUP BY entries.id);

    CREATE VIEW youtube_videos AS
      SELECT source, id, title, text AS description,
        json_extract(details, '$.channel_id') AS channel_id, author AS channel_title, published_at,
        json_extract(details, '$.duration_seconds') AS duration_seconds,
        json_extract(details, '$.view_count') AS view_count, score AS like_count, comment_count,
        json_extract(details, '$.live_status') AS live_status, image_url
      FROM entries WHERE kind = 'video' AND \(isOfOwnView);

    CREATE VIEW youtube_channels AS
      SELECT source, substr(id, 9) AS id, json_extract(details, '$.handle') AS handle, title,
        text AS description, score AS subscriber_count,
        json_extract(details, '$.video_count') AS video_count, image_url
      FROM entries WHERE kind = 'channel' AND \(isOfOwnView);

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

  /// The kinds that have a view of their own. SQLite uses their index only for these very words.
  static let isOfOwnView = "kind != 'post' AND kind != 'item' AND kind != 'url'"

  /// The bytes that a response takes beside its body.
  static let sizeOfRecord = 300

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
        WHERE entry = c.key AND slot > 0),
      0) END
    """

  private static func start(of column: String) -> String {
    "CAST(substr(CAST(\(column) AS BLOB), 1, 1000000) AS TEXT) AS \(column)"
  }
}
