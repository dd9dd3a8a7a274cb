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

    CREATE TRIGGER entry_added AFTER INSERT ON entry_state BEGIN \(tally(+1, entry: "new")) END;
    CREATE TRIGGER entry_taken AFTER DELETE ON entry_state BEGIN \(tally(-1, entry: "old")) END;
    CREATE TRIGGER entry_resized AFTER UPDATE OF size, thread_size ON entry_state
      BEGIN \(tally(-1, entry: "old")) \(tally(+1, entry: "new")) END;
    CREATE TRIGGER entry_moved AFTER UPDATE OF source ON entry_content
      BEGIN \(tally(-1, content: "old")) \(tally(+1, content: "new")) END;

    CREATE TRIGGER article_added AFTER INSERT ON article BEGIN \(tally(+1, article: "new")) END;
    CREATE TRIGGER article_taken AFTER DELETE ON article BEGIN \(tally(-1, article: "old")) END;
    CREATE TRIGGER article_moved AFTER UPDATE OF source ON article
      BEGIN \(tally(-1, article: "old")) \(tally(+1, article: "new")) END;

    CREATE TRIGGER response_added AFTER INSERT ON response BEGIN \(tally(+1, response: "new")) END;
    CREATE TRIGGER response_taken AFTER DELETE ON response BEGIN \(tally(-1, response: "old")) END;
    CREATE TRIGGER response_moved AFTER UPDATE OF source, role, has_body ON response
      BEGIN \(tally(-1, response: "old")) \(tally(+1, response: "new")) END;
    """

  /// For a file whose rows were there before its triggers.
  static let firstTallies =
    tally(+1, entry: "entry_state", "FROM entry_state WHERE 1")
    + tally(+1, article: "article", "FROM article WHERE 1")
    + tally(+1, response: "response", "FROM response WHERE 1")

  private static func tally(_ sign: Int, entry row: String, _ from: String = "") -> String {
    adding(
      ["entries": "\(sign)", "entry_bytes": "\(sign) * (\(row).size + \(row).thread_size)"],
      to: "(SELECT source FROM entry_content WHERE key = \(row).key)", from)
  }

  private static func tally(_ sign: Int, content row: String) -> String {
    let size = "(SELECT size + thread_size FROM entry_state WHERE key = \(row).key)"
    return adding(["entries": "\(sign)", "entry_bytes": "\(sign) * \(size)"], to: "\(row).source")
  }

  private static func tally(_ sign: Int, article row: String, _ from: String = "") -> String {
    adding(["entry_bytes": "\(sign) * \(row).size"], to: "\(row).source", from)
  }

  private static func tally(_ sign: Int, response row: String, _ from: String = "") -> String {
    adding(
      [
        "pinned_bodies": "\(sign) * \(row).has_body * (\(row).role = 'pinned')",
        "ordinary_bodies": "\(sign) * \(row).has_body * (\(row).role = 'ordinary')",
        "response_bytes": "\(sign) * (\(sizeOfRecord) + \(row).has_body * \(row).size)",
      ], to: "coalesce(\(row).source, '')", from)
  }

  private static func adding(
    _ amounts: KeyValuePairs<String, String>, to source: String, _ from: String = ""
  ) -> String {
    let names = amounts.map(\.key).joined(separator: ", ")
    let values = amounts.map(\.value).joined(separator: ", ")
    let sums = amounts.map { "\($0.key) = \($0.key) + excluded.\($0.key)" }.joined(separator: ", ")
    // With a SELECT, a trigger would go through a temporary table for each row.
    let rows =
      from.isEmpty ? "VALUES (\(source), \(values))" : "SELECT \(source), \(values) \(from)"
    return
      "INSERT INTO tally (source, \(names)) \(rows) ON CONFLICT (source) DO UPDATE SET \(sums);"
  }
}
