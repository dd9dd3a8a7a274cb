import FoundationEssentials
internal import SyncSQLite

// The lists for which there is no room within `max_size`. They are not due until they are let in.
extension ListTable {
  package struct LeftOut: Sendable {
    package let key: Int
    package let name: String
    /// The bytes that it would take in the file.
    package let size: Int
    /// When it is tried again in any case, since it may have shrunk.
    package let retryAt: Date

    package init(key: Int, name: String, size: Int, retryAt: Date) {
      self.key = key
      self.name = name
      self.size = size
      self.retryAt = retryAt
    }
  }

  package func leftOut() throws -> [LeftOut] {
    let sql: SQL = """
      SELECT key, list.name AS name, wanted_size, coalesce(attempted_at, 0) + max_age AS retry_at
      FROM list JOIN source ON source.name = list.source
      WHERE wanted_size NOTNULL ORDER BY rank
      """
    return try db.rows(sql) { row in
      try LeftOut(
        key: row["key"], name: row["name"], size: row["wanted_size"], retryAt: row["retry_at"])
    }
  }

  package func hasLeftOut(in source: String) throws -> Bool {
    try db.exists("SELECT 1 FROM list WHERE source = \(source) AND wanted_size NOTNULL")
  }

  package func leaveOut(_ key: Int, size: Int, reason: String, at now: Date) throws {
    try settleTimes(ofSharedEntriesOf: key)
    try close(key)
    try db.run(
      """
      UPDATE list SET
        wanted_size = max(\(size), coalesce(wanted_size, 0)),
        expires_at = min(expires_at, \(now)),
        attempted_at = \(now),
        due_at = \(now) + (SELECT max_age FROM source WHERE name = list.source),
        last_error = \(reason)
      WHERE key = \(key)
      """)
    try SettingTable(db: db).schedulePruning()
  }

  package func setReasonOfLeftOut(_ reason: String) throws {
    try db.run(
      """
      UPDATE list SET last_error = \(reason)
      WHERE wanted_size NOTNULL AND last_error IS NOT \(reason)
      """)
  }

  package func letIn(_ key: Int) throws {
    try db.run(
      "UPDATE list SET wanted_size = NULL, due_at = 0, last_error = NULL WHERE key = \(key)")
  }
}
