// What each source has stored, counted as it changes. What has expired counts until it is deleted.
extension Schema {
  static let tallies = """
    -- The responses of `get` have '' for a source.
    CREATE TABLE tally (
      source TEXT PRIMARY KEY, entries INTEGER NOT NULL DEFAULT 0,
      entry_bytes INTEGER NOT NULL DEFAULT 0,  -- with their comments and articles
      pinned_bodies INTEGER NOT NULL DEFAULT 0, ordinary_bodies INTEGER NOT NULL DEFAULT 0,
      response_bytes INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID;

    CREATE TRIGGER source_added AFTER INSERT ON source BEGIN \(newTally) END;
    CREATE TRIGGER source_renamed AFTER UPDATE OF name ON source BEGIN \(newTally) END;

    CREATE TRIGGER entry_added AFTER INSERT ON entry_state BEGIN \(tally("+", entry: "new")) END;
    CREATE TRIGGER entry_taken AFTER DELETE ON entry_state BEGIN \(tally("-", entry: "old")) END;
    CREATE TRIGGER entry_resized AFTER UPDATE OF size, thread_size ON entry_state
      BEGIN \(tally("-", entry: "old")) \(tally("+", entry: "new")) END;
    CREATE TRIGGER entry_moved AFTER UPDATE OF source ON entry_content
      BEGIN \(tally("-", content: "old")) \(tally("+", content: "new")) END;

    CREATE TRIGGER article_added AFTER INSERT ON article BEGIN \(tally("+", article: "new")) END;
    CREATE TRIGGER article_taken AFTER DELETE ON article BEGIN \(tally("-", article: "old")) END;
    CREATE TRIGGER article_moved AFTER UPDATE OF source ON article
      BEGIN \(tally("-", article: "old")) \(tally("+", article: "new")) END;

    CREATE TRIGGER response_added AFTER INSERT ON response BEGIN \(tally("+", response: "new")) END;
    CREATE TRIGGER response_taken AFTER DELETE ON response BEGIN \(tally("-", response: "old")) END;
    CREATE TRIGGER response_moved AFTER UPDATE OF source, role, has_body ON response
      BEGIN \(tally("-", response: "old")) \(tally("+", response: "new")) END;
    """

  /// For a file whose rows were there before its triggers.
  static let firstTallies = """
    INSERT INTO tally SELECT source, sum(a), sum(b), sum(c), sum(d), sum(e) FROM (
      SELECT source, 1 AS a, size + thread_size AS b, 0 AS c, 0 AS d, 0 AS e
        FROM entry_content JOIN entry_state USING (key)
      UNION ALL SELECT source, 0, size, 0, 0, 0 FROM article
      UNION ALL SELECT name, 0, 0, 0, 0, 0 FROM source UNION ALL SELECT '', 0, 0, 0, 0, 0
      UNION ALL SELECT coalesce(source, ''), 0, 0, has_body AND role = 'pinned',
        has_body AND role = 'ordinary', size FROM response_sizes
    ) GROUP BY source;
    """

  private static let newTally =
    "INSERT INTO tally (source) VALUES (new.name) ON CONFLICT DO NOTHING;"

  private static func tally(_ sign: String, entry row: String) -> String {
    changing(
      sign, ["entries": "1", "entry_bytes": "\(row).size + \(row).thread_size"],
      of: "(SELECT source FROM entry_content WHERE key = \(row).key)")
  }

  private static func tally(_ sign: String, content row: String) -> String {
    let size = "SELECT size + thread_size FROM entry_state WHERE key = \(row).key"
    return changing(sign, ["entries": "1", "entry_bytes": size], of: "\(row).source")
  }

  private static func tally(_ sign: String, article row: String) -> String {
    changing(sign, ["entry_bytes": "\(row).size"], of: "\(row).source")
  }

  private static func tally(_ sign: String, response row: String) -> String {
    changing(
      sign,
      [
        "pinned_bodies": "\(row).has_body AND \(row).role = 'pinned'",
        "ordinary_bodies": "\(row).has_body AND \(row).role = 'ordinary'",
        "response_bytes": "\(sizeOfRecord) + \(row).has_body * \(row).size",
      ], of: "coalesce(\(row).source, '')")
  }

  /// No upsert: that may abort, and SQLite would then copy each page before an insertion touches it.
  private static func changing(
    _ sign: String, _ amounts: KeyValuePairs<String, String>, of source: String
  ) -> String {
    let sums = amounts.map { "\($0.key) = \($0.key) \(sign) (\($0.value))" }.joined(separator: ", ")
    return "UPDATE tally SET \(sums) WHERE source = \(source);"
  }
}
