import SyncCache
import SyncCore
import SyncEngine
import SyncSQLite
import SyncTestSupport
import Testing

/// `Formats/N.sql` is a dump of a database of format N, and `Formats/N.json` has what its views showed.
/// Neither ever changes; a new format adds a pair.
struct FormatTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func fixture(_ name: String) throws -> String {
    String(utf8: try File.read(userFile: "\(Path.folder(of: #filePath))/Formats/\(name)"))
  }

  private func open(_ path: String) throws -> Store {
    try Store(Store.Location(path: path), clock: .system, log: Log(from: .error) { _, _ in })
  }

  @Test(arguments: 1...Schema.migrations.count) func aDatabaseOfEachFormatOpensWhole(version: Int)
    throws
  {
    let path = sandbox.folder + "/old.db"
    try Connection(path: path, .readWrite).execute(script: try fixture("\(version).sql"))
    let (store, new) = (try open(path), try open(sandbox.database))
    let views = try #require(JSON(text: try fixture("\(version).json"))?.members)
    #expect(views.count >= 11)
    for view in views {
      let expected = try #require(view.value.array?.first?.members?.map(\.key))
      let columns = expected.map {
        "'\($0)', CASE typeof(\($0)) WHEN 'blob' THEN hex(\($0)) ELSE \($0) END"
      }
      let rows = try store.read {
        try $0.rows("SELECT json_object(\(columns.joined(separator: ", "))) FROM \(view.key)") {
          $0.text(0) ?? ""
        }
      }
      #expect(
        rows.compactMap { JSON(text: $0)?.text }.sorted() == view.value.array?.map(\.text).sorted(),
        "\(view.key)")
    }
    #expect(try CacheReader(path: path).search("sqlite").count == 1)

    let schema =
      "SELECT name || ': ' || coalesce(sql, '') FROM sqlite_master WHERE name NOT GLOB 'entry_search_*' ORDER BY name"
    #expect(
      try store.read { try $0.rows(schema) { $0.text(0) } }
        == new.read { try $0.rows(schema) { $0.text(0) } })
  }

  @Test func migrationsRunInOneTransaction() throws {
    let db = try Connection(path: sandbox.folder + "/a.db", .readWrite)
    try Schema.migrate(db)
    let next = Schema.migrations + ["CREATE TABLE added (x)"]
    #expect(throws: SQLiteError.self) { try Schema.migrate(db, through: next + ["nonsense"]) }
    #expect(try db.int("PRAGMA user_version") == Schema.migrations.count)
    try Schema.migrate(db, through: next)
    #expect(try db.int("PRAGMA user_version") == next.count)
  }
}
