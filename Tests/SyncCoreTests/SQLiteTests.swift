import SyncCore
import SyncSQLite
import SyncTestSupport
import Testing

struct SQLiteTests {
  let sandbox: Sandbox
  let db: Connection

  init() throws {
    sandbox = try Sandbox()
    db = try Connection(path: sandbox.folder + "/a.db", .readWrite)
    try db.execute(script: "CREATE TABLE t (name TEXT, size INTEGER)")
  }

  @Test func anInterpolatedValueStaysAValue() throws {
    let hostile = "'); DROP TABLE t; --"
    try db.run("INSERT INTO t VALUES (\(hostile), 1)")
    #expect(try db.texts("SELECT name FROM t WHERE name = \(hostile)") == [hostile])
  }

  @Test func statementsThatDifferOnlyInAPartAreKeptApart() throws {
    try db.run("INSERT INTO t VALUES ('a', 1)")
    let columns: [SQL] = ["name", "size", "name"]
    #expect(try columns.map { try db.text("SELECT \($0) FROM t") } == ["a", "1", "a"])
  }

  @Test func columnsAreReadByNameAndANullThatCannotBeIsAnError() throws {
    try db.run("INSERT INTO t VALUES ('a', NULL)")
    let row: [String?]? = try db.first("SELECT name, size FROM t") {
      [try $0["size"], try $0["name"]]
    }
    #expect(row == [nil, "a"])
    let cases: [(StaticString, String)] = [("size", "size is NULL"), ("sise", "no column sise")]
    for (name, problem) in cases {
      let error = #expect(throws: SQLiteError.self) {
        try db.first("SELECT name, size FROM t") { try $0[name] as Int }
      }
      #expect(error?.description.contains(problem) == true)
    }
  }

  @Test(arguments: ["a b?mode=memory#c", "100%41", "é~", "a:b\\c", "a\nb"])
  func anyFileNameOpensThatFile(name: String) throws {
    let path = "\(sandbox.folder)/\(name)"
    try Connection(path: path, .readWrite).execute(script: "CREATE TABLE t (x)")
    #expect(Path.size(path) > 0)
  }
}
