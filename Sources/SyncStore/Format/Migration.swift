import SyncCache
import SyncCore
internal import SyncSQLite

/// Brings a file of an earlier format to the present one.
///
/// A step only gets the data into the tables and columns that it belongs in. It sees no view and no
/// trigger. All else, from the order of the columns to the indexes, is then taken from the `Schema`,
/// and the search index is made anew.
struct Migration {
  typealias Step = @Sendable (Connection) throws -> Void

  /// A table, an index, a view or a trigger.
  private struct Object {
    let type: String
    let name: String
    /// The one that it belongs to, or its own name.
    let table: String
    let sql: String
  }

  /// The first takes format 1 to format 2, and the last leads to `CacheLayout.format`.
  static let steps: [Step] = [Format2.migrate, Format3.migrate]

  /// The tables and views that only earlier formats have. All others are a user's own, and stay with
  /// their indexes and triggers.
  private static let retiredNames: Set = [
    "list_state", "comment_content", "receipt", "receipt_line", "list_summaries", "entry_states",
    "article_states", "kept_entries",
    "source_sizes",
  ]
  private static let rowsPerMove = 500

  let db: Connection

  /// To be called within a transaction.
  func run(from format: Int) throws {
    let model = try Connection(path: "/schema", .scratch)
    try model.execute(script: Schema.script)
    let wanted = try Self.objects(in: model)
    let ownNames = Self.retiredNames.union(wanted.map(\.name))
    let triggers = try drop { $0.type == "trigger" }
    let views = try drop { $0.type == "view" }
    let usersObjects = (views + triggers).filter { !ownNames.contains($0.table) }

    try db.execute(script: "DROP TABLE entry_search")
    for step in Self.steps.dropFirst(format - 1) { try step(db) }

    try drop { $0.type == "index" && ownNames.contains($0.table) }
    for table in wanted where table.type == "table" { try conform(to: table) }
    for object in wanted + usersObjects where object.type != "table" {
      try db.execute(script: object.sql)
    }
    let wantsArticles: SQL =
      "SELECT 1 FROM article UNION ALL SELECT 1 FROM failed_download WHERE kind = 'article'"
    if try db.exists(wantsArticles) { try db.execute(script: Schema.indexesForArticles) }
    _ = try EntryTable(db: db).indexIfLarge()
    try db.execute(script: Schema.firstTallies + Schema.searchIndex)
    try SearchIndex(db: db).fill()
  }

  /// Returns the objects that there were.
  @discardableResult
  private func drop(where isDoomed: (Object) -> Bool) throws -> [Object] {
    let objects = try Self.objects(in: db).filter(isDoomed)
    for object in objects {
      try db.execute(script: "DROP \(object.type) \"\(object.name.replacing("\"", with: "\"\""))\"")
    }
    return objects
  }

  /// Makes a table anew if it differs, with the columns that the two have in common.
  private func conform(to table: Object) throws {
    guard let stored = try db.text("SELECT sql FROM sqlite_master WHERE name = \(table.name)")
    else { return try db.execute(script: table.sql) }
    guard stored != table.sql else { return }
    try db.execute(script: "ALTER TABLE \(table.name) RENAME TO former; \(table.sql)")
    let columns = try db.texts(
      """
      SELECT name FROM pragma_table_info(\(table.name))
      INTERSECT SELECT name FROM pragma_table_info('former')
      """
    ).joined(separator: ", ")
    let copy = "INSERT INTO \(table.name) (\(columns)) SELECT \(columns) FROM former"
    if stored.hasSuffix("WITHOUT ROWID") {
      try db.execute(script: copy)
    } else {
      try moveRows(by: copy)
    }
    try db.execute(script: "DROP TABLE former")
  }

  /// A few at a time, so that they take the pages that the ones before them have left.
  private func moveRows(by copy: String) throws {
    let first = "ORDER BY rowid LIMIT \(Self.rowsPerMove)"
    while try db.exists("SELECT 1 FROM former") {
      try db.execute(
        script:
          "\(copy) \(first); DELETE FROM former WHERE rowid IN (SELECT rowid FROM former \(first))"
      )
    }
  }

  /// Without the search index.
  private static func objects(in db: Connection) throws -> [Object] {
    let sql: SQL = """
      SELECT type, name, tbl_name, sql FROM sqlite_master
      WHERE sql NOTNULL AND NOT (type = 'table' AND name GLOB 'entry_search*')
      """
    return try db.rows(sql) {
      try Object(type: $0["type"], name: $0["name"], table: $0["tbl_name"], sql: $0["sql"])
    }
  }
}
