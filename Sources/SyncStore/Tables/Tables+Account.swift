import SyncCore
internal import SyncSQLite

extension Tables {
  /// Deletes all that a source has stored under other headers. Its lists must have been closed.
  ///
  /// Unlike pruning, this is one step, so that no reader sees two accounts at once.
  package func deleteContent(of source: String, exceptResponsesFor account: String) throws {
    try listings.deleteAll(of: source)
    let keys = try db.ints("SELECT key FROM entry_content WHERE source = \(source)")
    // SQLite keeps a copy of all that one statement changes.
    let keysPerStatement = 500
    for start in stride(from: 0, to: keys.count, by: keysPerStatement) {
      try entries.delete(Array(keys[start...].prefix(keysPerStatement)))
    }
    try db.run("DELETE FROM response WHERE source = \(source) AND account IS NOT \(account)")
  }
}
