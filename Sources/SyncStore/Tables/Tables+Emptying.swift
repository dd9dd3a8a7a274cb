internal import SyncSQLite

extension Tables {
  private static let tablesWithContent = [
    "listing", "run", "place", "arrival", "evaluation", "entry_change", "entry_content",
    "entry_state", "kept", "thread", "comment", "comment_place", "response", "body",
    "list_response",
    "article", "article_picture", "failed_download", "unindexed", "tally",
  ]

  /// Deletes all entries and responses, and returns each list to never having been loaded.
  ///
  /// SQLite frees the pages of a whole table without a look at its rows, unless it has a trigger.
  package func deleteAllContent() throws {
    let sql: SQL = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
    let triggers: [(name: String, sql: String)] = try db.rows(sql) { try ($0["name"], $0["sql"]) }
      .filter { Schema.script.contains($0.sql) }
    for trigger in triggers { try db.execute(script: "DROP TRIGGER \(trigger.name)") }
    for table in Self.tablesWithContent { try db.execute(script: "DELETE FROM \(table)") }
    for trigger in triggers { try db.execute(script: trigger.sql) }
    try db.execute(script: Schema.firstTallies)
    try searchIndex.fill()
    for list in try lists.all() { try lists.reset(list.key) }
  }
}
