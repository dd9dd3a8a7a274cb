import SyncCore
internal import SyncSQLite

// Which lists were made from which responses. Those are hidden and cleared with their lists.
//
// A list is *current* with its responses while it shows just what they have given. It is then
// unchanged if they are, and needs none of their bodies. So whatever else changes a list or its
// entries has to call `outdate`. For a response that changes, the schema's triggers see to it.
extension ResponseTable {
  /// Whether any list is current with the response that has this key.
  static func isCurrent(_ key: SQL) -> SQL {
    "EXISTS (SELECT 1 FROM list_response WHERE response = \(key) AND is_current)"
  }

  /// Those that a list is current with, by name.
  package func current(of list: Int) throws -> [String: ResponseRecord] {
    let sql: SQL = """
      SELECT \(ResponseRecord.columns), name FROM list_response CROSS JOIN response ON key = response
      WHERE list = \(list) AND is_current
      """
    let records = try db.rows(sql) { try ($0["name"] as String, ResponseRecord($0)) }
    return Dictionary(records) { first, _ in first }
  }

  /// `checksums` go by the responses' names. One that has been replaced since is passed over.
  package func link(_ checksums: [String: Int], to list: Int, asCurrent isCurrent: Bool) throws {
    for (name, checksum) in checksums {
      try db.run(
        """
        INSERT INTO list_response (list, response, is_current)
        SELECT \(list), key, \(isCurrent) FROM response WHERE name = \(name) AND checksum = \(checksum)
        ON CONFLICT (list, response) DO UPDATE SET is_current = excluded.is_current
        """)
    }
  }

  package func outdate(_ list: Int) throws {
    try db.run("UPDATE list_response SET is_current = 0 WHERE list = \(list) AND is_current")
  }

  /// Another release may read the same responses differently.
  package func outdateAllUnlessReadBy(release: String) throws {
    guard try SettingTable(db: db).replace(.release, by: release) else { return }
    try db.run("UPDATE list_response SET is_current = 0")
  }
}
