// Comments, stored so that a new one rewrites none of the others.
extension Format2 {
  static let threadColumns = """
    -- Whether some comments failed to load; and the story's count when they were loaded.
    ALTER TABLE thread ADD COLUMN has_holes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE thread ADD COLUMN story_comment_count INTEGER;
    -- The source's checksum of what the story said of them. NULL if they are to be loaded again.
    ALTER TABLE thread ADD COLUMN outline INTEGER;

    -- A comment's `position` here is its slot from now on: a number within its thread that it
    -- keeps, wherever it is shown.
    DROP TRIGGER thread_deleted;
    ALTER TABLE comment RENAME TO comment_content;

    """

  static let threads = """
    CREATE TABLE comment_place (
      entry INTEGER NOT NULL, position INTEGER NOT NULL, slot INTEGER NOT NULL,
      PRIMARY KEY (entry, position)
    ) WITHOUT ROWID;
    INSERT INTO comment_place SELECT entry, position, position FROM comment_content;
    CREATE VIEW comment AS
      SELECT p.entry, p.position, slot, depth, id, parent_id, removed, published_at, author, text,
        html
      FROM comment_place AS p
        CROSS JOIN comment_content AS c ON c.entry = p.entry AND c.position = slot;

    -- Format 1 marked holes with a checksum of zero.
    UPDATE thread SET has_holes = 1 WHERE checksum = 0;
    -- The count of a whole thread was at most its length.
    UPDATE thread SET story_comment_count = (
      SELECT CASE WHEN truncated THEN comment_count
        ELSE min(comment_count, (SELECT count(*) FROM comment_place WHERE entry = thread.entry))
      END
      FROM entry_content WHERE key = thread.entry);

    """
}
