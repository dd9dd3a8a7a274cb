import SyncCache
import SyncCore
internal import SyncSQLite

/// The step from format 2 to format 3.
enum Format3 {
  static func migrate(_ db: Connection) throws {
    try db.execute(script: names + states + responses + failedDownloads + homes + settings)
    try db.execute(script: newRules + goneURLs + slots + looseEntries + schedules)
    try addPostChecksums(db)
    try hideRandomParts(db)
    try addLinks(db)
    try db.execute(script: "DROP TABLE receipt; DROP TABLE receipt_line")
  }

  private static let names = """
    ALTER TABLE list_state RENAME TO list;
    ALTER TABLE list RENAME COLUMN depth TO loaded_pages;
    ALTER TABLE list RENAME COLUMN thorough_at TO fully_refreshed_at;
    ALTER TABLE comment_content RENAME TO comment;
    ALTER TABLE comment RENAME COLUMN position TO slot;
    """

  private static let states = """
    CREATE TABLE source_state (list, is_lasting, value);
    INSERT INTO source_state
      SELECT key, source IN (SELECT name FROM source WHERE type = 'feed'), memo FROM list
      WHERE memo NOTNULL;
    """

  /// No list is current, since this release may read the responses differently.
  private static let responses = """
    CREATE TABLE list_response (list, response, is_current);
    INSERT INTO list_response
      SELECT list, key, 0 FROM receipt_line JOIN response USING (name) WHERE role = 'ordinary';
    """

  /// The failure of an image was a pause, and that of an article a row without a text.
  private static let failedDownloads = """
    CREATE TABLE failed_download (url, kind, attempted_at, failures, remedy, retry_at, reach, error);
    INSERT INTO failed_download
      SELECT url, 'article', fetched_at, failures, remedy, retry_at, reach, error FROM article
      WHERE error NOTNULL;
    DELETE FROM article WHERE error NOTNULL;
    INSERT INTO failed_download
      SELECT \(urlOfPause),
        CASE WHEN scope GLOB '* link' THEN 'picture' ELSE 'image' END, since, failures,
        CASE kind WHEN 'gone' THEN 'request' ELSE 'retry' END, max(until), NULL, reason
      FROM pause WHERE \(isFailureOfImage) GROUP BY 1, 2;
    DELETE FROM pause WHERE \(isFailureOfImage);
    DELETE FROM setting WHERE key IN ('articles', 'articles_at');
    """

  private static let urlOfPause = "substr(scope, 2, instr(substr(scope, 2), ' ') - 1)"

  /// Format 1 did not say what a paused URL was for.
  private static let isFailureOfImage = """
    kind != 'asked' AND scope GLOB ' *' AND (scope GLOB '* image' OR scope GLOB '* link'
      OR EXISTS (SELECT 1 FROM entry_content WHERE image_url = \(urlOfPause)))
    """

  /// Each entry gets the list that it belongs to, and each list of a feed or an API its ids' start.
  private static let homes = """
    ALTER TABLE entry_state ADD COLUMN home INTEGER;
    ALTER TABLE list ADD COLUMN id_prefix;
    CREATE TEMP TABLE last_arrival (entry INTEGER PRIMARY KEY, list INTEGER);
    REPLACE INTO last_arrival
      SELECT entry, list FROM arrival JOIN list AS l ON l.key = list
        JOIN entry_state AS s ON s.key = entry AND s.identity = arrival.identity
      WHERE due_at NOTNULL ORDER BY seq;
    UPDATE entry_state SET home = coalesce(
      (SELECT min(list) FROM listing JOIN list AS l ON l.key = list
        WHERE entry = entry_state.key AND due_at NOTNULL),
      (SELECT list FROM kept WHERE entry = entry_state.key),
      (SELECT list FROM last_arrival WHERE entry = entry_state.key));
    DROP TABLE last_arrival;
    CREATE INDEX entry_by_home ON entry_state (home);

    UPDATE list SET id_prefix = CASE
      WHEN name = source THEN ''
      WHEN source IN (SELECT name FROM source WHERE type = 'json')
        THEN substr(name, length(source) + 2) || ':'
      ELSE (SELECT substr(id, 1, 9) FROM entry_state JOIN entry_content USING (key)
        WHERE home = list.key LIMIT 1) END
    WHERE due_at NOTNULL AND source IN (SELECT name FROM source WHERE type IN ('feed', 'json'));
    """

  private static let settings = """
    INSERT INTO setting SELECT 'trusted_at', max(attempted_at) FROM list;
    INSERT INTO setting SELECT 'confirmed_at', value FROM setting WHERE key = 'trusted_at';
    INSERT INTO setting VALUES ('last_deleted_list', 0);
    -- That was the default. A config that names it sets it again.
    DELETE FROM setting WHERE key = 'max_entries' AND value = 1000;
    """

  /// This release picks and pages by better rules. What it finds by those is not to arrive.
  private static let newRules = """
    UPDATE list SET built_from = NULL;
    INSERT INTO setting VALUES ('filters_outdated', 1);
    ALTER TABLE list ADD COLUMN may_have_backlog DEFAULT 0;
    UPDATE list SET may_have_backlog = refreshed_at NOTNULL AND (
      has_more OR source IN (SELECT name FROM source WHERE type = 'json'));
    ALTER TABLE source ADD COLUMN shared_quota;
    UPDATE source SET shared_quota = daily_quota;
    """

  /// A 410 stopped a URL and its list for good.
  private static let goneURLs = """
    UPDATE pause SET until = since + 86400 WHERE kind = 'gone';
    UPDATE list SET due_at = min(due_at, attempted_at + 86400)
    WHERE last_error GLOB '*HTTP 410*; stopped:*' AND due_at NOTNULL AND attempted_at NOTNULL;
    """

  /// Each list is one run, without the gaps that a filter may have had.
  private static let slots = """
    ALTER TABLE listing RENAME TO positions;
    CREATE TABLE listing (list, slot, entry);
    INSERT INTO listing SELECT * FROM (
      SELECT list, row_number() OVER (PARTITION BY list ORDER BY position), entry FROM positions
      WHERE position > 0
      UNION ALL SELECT list, position, entry FROM positions WHERE position < 0);
    DROP TABLE positions;
    CREATE TABLE run AS
      SELECT list, max(slot) AS last_position, 1 AS first_slot, 0 AS shift FROM listing
      WHERE slot > 0 GROUP BY list;
    CREATE TABLE place AS SELECT list, slot AS position FROM listing WHERE slot > 0;
    """

  private static let looseEntries = """
    ALTER TABLE entry_state ADD COLUMN is_loose DEFAULT 0;
    UPDATE entry_state SET is_loose = 1
    WHERE key NOT IN (SELECT entry FROM kept) AND key NOT IN (
      SELECT entry FROM listing JOIN list AS l ON l.key = list WHERE slot > 0 AND due_at NOTNULL);
    """

  /// Each list had a fixed interval, and each thread was read whole.
  private static let schedules = """
    ALTER TABLE list ADD COLUMN interval;
    UPDATE list SET interval = due_at - attempted_at WHERE due_at > attempted_at AND failures = 0;
    ALTER TABLE thread ADD COLUMN read_whole_at;
    UPDATE thread SET read_whole_at = refreshed_at;
    """

  private static func addLinks(_ db: Connection) throws {
    try db.execute(script: "ALTER TABLE entry_state ADD COLUMN link")
    try db.forEachRow("SELECT key, url FROM entry_content WHERE url NOTNULL") { row in
      let key: Int = try row["key"]
      try db.run(
        "UPDATE entry_state SET link = \(Link.checksum(of: row["url"])) WHERE key = \(key)")
      return true
    }
  }

  private static func addPostChecksums(_ db: Connection) throws {
    try db.execute(script: "ALTER TABLE entry_state ADD COLUMN post_checksum")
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
        ALTER TABLE arrival ADD COLUMN post_checksum;
        UPDATE arrival SET post_checksum = (
          SELECT post_checksum FROM entry_state AS s JOIN entry_content USING (key)
          WHERE key = arrival.entry AND s.identity = arrival.identity AND published_at NOTNULL)
        WHERE entry IN (SELECT key FROM entry_state WHERE post_checksum NOTNULL);
        """)
  }
}
