extension Format1 {
  static let now = "CAST(strftime('%s', 'now') AS INTEGER)"

  /// The public contract for SQL readers. Each view hides expired data by itself, with no worker
  /// running.
  static let views = """
    CREATE VIEW lists AS
      SELECT name, source, title, revision, CASE WHEN expires_at > \(now) THEN entry_count ELSE 0 \
    END AS entry_count,
        has_more, refreshed_at, stale_at, expires_at, last_error
      FROM list;

    CREATE VIEW entries AS
      SELECT source, id, kind, title, url, author, text, html, published_at, image_url, score, \
    comment_count, details,
        first_seen_at, refreshed_at
      FROM entry WHERE expires_at > \(now);

    CREATE VIEW list_entries AS
      SELECT l.name AS list, position, e.source, id, kind, e.title, url, author, text, html, \
    published_at, image_url,
        score, comment_count, details, first_seen_at, e.refreshed_at
      FROM list AS l JOIN listing ON listing.list = l.key JOIN entry AS e ON e.key = listing.entry
      WHERE position > 0 AND l.expires_at > \(now);

    CREATE VIEW hn_stories AS
      SELECT list, position, CAST(id AS INTEGER) AS id, kind AS type, title, url, author, score, \
    comment_count,
        published_at, text
      FROM list_entries WHERE kind IN ('story', 'job', 'poll');

    -- Where two sources hold the same thing, these three views show the later copy.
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
      ) JOIN comment USING (entry);

    CREATE VIEW hn_users AS
      SELECT id, karma, created_at, about FROM (
        SELECT title AS id, score AS karma, published_at AS created_at, text AS about, \
    max(refreshed_at)
        FROM entries WHERE kind = 'user' GROUP BY entries.id
      );

    CREATE VIEW youtube_videos AS
      SELECT source, id, title, text AS description, json_extract(details, \
    '$.channel_id') AS channel_id,
        author AS channel_title, published_at, json_extract(details, \
    '$.duration_seconds') AS duration_seconds,
        json_extract(details, '$.view_count') AS view_count, score AS like_count, comment_count,
        json_extract(details, '$.live_status') AS live_status, image_url
      FROM entries WHERE kind = 'video';

    CREATE VIEW youtube_channels AS
      SELECT source, substr(id, 9) AS id, json_extract(details, '$.handle') AS handle, title, \
    text AS description,
        score AS subscriber_count, json_extract(details, '$.video_count') AS video_count, image_url
      FROM entries WHERE kind = 'channel';

    CREATE VIEW responses AS
      SELECT source, url, status, content_type, etag, \
    (SELECT data FROM body WHERE key = r.key) AS body, validated_at
      FROM response AS r
      WHERE role != 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND source IS r.source AND role != 'image'
          AND (validated_at, key) > (r.validated_at, r.key));

    CREATE VIEW images AS
      SELECT url, content_type, (SELECT data FROM body WHERE key = r.key) AS data
      FROM response AS r
      WHERE role = 'image' AND expires_at > \(now) AND NOT EXISTS (
        SELECT 1 FROM response WHERE url = r.url AND role = 'image' AND (validated_at, \
    key) > (r.validated_at, r.key));
    """
}
