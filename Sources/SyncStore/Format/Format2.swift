import SyncCache
internal import SyncSQLite

/// The step from format 1 to format 2. It has been released, so what it does to the data never
/// changes.
enum Format2 {
  static func migrate(_ db: Connection) throws {
    try db.withFunction("entry_identity", argumentCount: 2) { arguments in
      EntryTable.identity(of: arguments.text(at: 1) ?? "", in: arguments.text(at: 0) ?? "")
    } during: {
      try db.execute(script: lists + entries + threads + arrivals + emptyTables)
    }
  }

  private static let lists = """
    ALTER TABLE list RENAME TO list_state;
    ALTER TABLE list_state ADD COLUMN built_from;
    ALTER TABLE response ADD COLUMN fetch_number DEFAULT 0;
    -- A 410 on a later page of a JSON API stopped its list for good. If it was on the first page,
    -- the pause on that URL stops the list again, with no request.
    UPDATE list_state SET due_at = 0
    WHERE last_error GLOB 'HTTP 410*; stopped:*'
      AND source IN (SELECT name FROM source WHERE type = 'json');
    """

  private static let entries = """
    ALTER TABLE entry RENAME TO entry_content;
    ALTER TABLE entry_content ADD COLUMN alias;
    CREATE TABLE entry_state (
      key INTEGER PRIMARY KEY, refreshed_at, stale_at, expires_at, used_at, fetch_number, date,
      identity, size, thread_size
    );
    INSERT INTO entry_state
      SELECT key, refreshed_at, stale_at, expires_at, used_at, 0,
        min(coalesce(published_at, first_seen_at), first_seen_at), entry_identity(source, id),
        150 + \(size(of: "id", "title", "url", "author", "image_url", "details", "text", "html")),
        (SELECT total(50 + \(size(of: "author", "text", "html"))) FROM comment WHERE entry = key)
      FROM entry_content;
    """

  private static let threads = """
    ALTER TABLE comment RENAME TO comment_content;
    CREATE TABLE comment_place (entry, position, slot, PRIMARY KEY (entry, position));
    INSERT INTO comment_place SELECT entry, position, position FROM comment_content;
    ALTER TABLE thread ADD COLUMN fetch_number DEFAULT 0;
    ALTER TABLE thread ADD COLUMN has_holes;
    ALTER TABLE thread ADD COLUMN story_comment_count;
    -- Holes were marked by a checksum of zero. The count of a whole thread was at most its length.
    UPDATE thread SET has_holes = (checksum = 0), story_comment_count = (
      SELECT CASE WHEN truncated THEN comment_count
        ELSE min(comment_count, (SELECT count(*) FROM comment_content WHERE entry = thread.entry))
      END
      FROM entry_content WHERE key = thread.entry);
    """

  /// What is on a list has arrived.
  private static let arrivals = """
    CREATE TABLE arrival (list, seq, identity, entry, origin, arrived_at);
    INSERT INTO arrival
      SELECT list, \(microseconds) + row_number() OVER (ORDER BY list, position), identity, entry,
        list, first_seen_at
      FROM listing
        CROSS JOIN entry_state AS s ON s.key = entry CROSS JOIN entry_content AS c ON c.key = entry
      WHERE position > 0;
    INSERT INTO setting SELECT 'last_arrival', max(seq) FROM arrival;
    """

  /// With the columns that the next step reads.
  private static let emptyTables = """
    CREATE TABLE kept (entry INTEGER PRIMARY KEY, list);
    CREATE TABLE article (url, source, fetched_at, error, remedy, failures, retry_at, reach);
    CREATE TABLE receipt (list);
    CREATE TABLE receipt_line (list, name);
    """

  private static let microseconds =
    "CAST((julianday('now') - julianday('1970-01-01')) * 86400e6 AS INTEGER)"

  private static func size(of columns: String...) -> String {
    columns.map { "coalesce(length(CAST(\($0) AS BLOB)), 0)" }.joined(separator: " + ")
  }
}
