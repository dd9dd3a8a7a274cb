/// The script that takes a file from format 1 to format 2.
enum Format2 {
  static let script = """
    -- Which fetch the row comes from. A later one has a higher number.
    ALTER TABLE entry ADD COLUMN fetch_number INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE thread ADD COLUMN fetch_number INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE response ADD COLUMN fetch_number INTEGER NOT NULL DEFAULT 0;

    -- Whether some comments failed to load, which format 1 said with a checksum of zero.
    ALTER TABLE thread ADD COLUMN has_holes INTEGER NOT NULL DEFAULT 0;
    UPDATE thread SET has_holes = 1 WHERE checksum = 0;

    -- The story's count when its thread was loaded. That of a whole thread was at most its length.
    ALTER TABLE thread ADD COLUMN story_comment_count INTEGER;
    UPDATE thread SET story_comment_count = (
      SELECT CASE WHEN truncated THEN comment_count
        ELSE min(comment_count, (SELECT count(*) FROM comment WHERE comment.entry = thread.entry))
      END
      FROM entry WHERE key = thread.entry);

    -- A 410 on a later page of a JSON API stopped its list for good. If it was on the first page,
    -- the pause on that URL stops the list again, with no request.
    UPDATE list SET due_at = 0
    WHERE last_error GLOB 'HTTP 410*; stopped:*'
      AND source IN (SELECT name FROM source WHERE type = 'json');

    -- What the library reads of these columns.
    CREATE VIEW entry_states AS
      SELECT source, id, e.refreshed_at, e.fetch_number,
        t.entry NOTNULL AND story_comment_count IS NOT comment_count AS thread_is_behind
      FROM entry AS e LEFT JOIN thread AS t ON t.entry = e.key;
    """
}
