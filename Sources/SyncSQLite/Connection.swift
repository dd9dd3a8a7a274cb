import CSyncSQLite
import SyncCore

/// One connection to a database, with its prepared statements. It is not safe to share between threads.
package final class Connection {
  package enum Access {
    /// Creates and changes no file, and works for a user who may not write the folder.
    case readOnly
    /// Read-only and without locks, for a file that nobody is writing.
    case immutable
    /// Creates the file if need be, and leaves `-wal` and `-shm` behind: without them, a user who may not write the
    /// folder could not read.
    case readWrite
  }

  private let handle: OpaquePointer?
  private var statements: [String: Statement] = [:]
  /// Finding a statement here compares two pointers, where the dictionary would hash its whole text.
  private var recent: [Statement] = []

  package init(path: String, _ access: Access) throws {
    let escaped = path.utf8.map {
      $0.isLetter || $0.isDigit ? String(Unicode.Scalar($0)) : Self.escape($0)
    }.joined()
    let uri =
      "file:" + escaped
      + (access == .readOnly ? "?readonly_shm=1" : access == .immutable ? "?immutable=1" : "")
    let mode =
      access == .readWrite ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY
    var handle: OpaquePointer?
    let result = sqlite3_open_v2(uri, &handle, mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nil)
    self.handle = handle
    guard result == SQLITE_OK else { throw SQLiteError(handle) }
    var enabled: Int32 = 1
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &enabled)
    _ = sync_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
    waitWhenBusy(for: access == .readWrite ? .seconds(5) : .milliseconds(250))
  }

  deinit {
    (statements, recent) = ([:], [])
    sqlite3_close_v2(handle)
  }

  /// Spares every allocation a global lock. Only a program may choose this, and only before its first connection.
  package static func disableMemoryStatistics() { _ = sync_disable_memory_statistics() }

  package func waitWhenBusy(for limit: Duration) {
    sqlite3_busy_timeout(handle, Int32(limit.seconds * 1000))
  }

  /// The number of rows that this connection has ever changed. It may wrap.
  package var totalChanges: Int32 { sqlite3_total_changes(handle) }

  package var lastInsertedKey: Int { Int(sqlite3_last_insert_rowid(handle)) }

  /// Runs several statements that take no values.
  package func execute(script: String) throws {
    guard sqlite3_exec(handle, script, nil, nil, nil) == SQLITE_OK else {
      throw SQLiteError(handle, sql: script)
    }
  }

  /// Runs a statement, and returns the number of rows that it changed.
  @discardableResult
  package func run(_ sql: String, _ values: any SQLValue...) throws -> Int {
    try statement(sql).forEachRow(values) { _ in true }
    return Int(sqlite3_changes(handle))
  }

  package func rows<Value>(_ sql: String, _ values: any SQLValue..., read: (Row) throws -> Value)
    throws -> [Value]
  {
    var rows: [Value] = []
    try statement(sql).forEachRow(values) { row in
      rows.append(try read(row))
      return true
    }
    return rows
  }

  /// For the hottest loops, where the generic `rows` would copy each value several times.
  package func forEachRow(_ sql: String, _ values: any SQLValue..., visit: (Row) -> Void) throws {
    try statement(sql).forEachRow(values) { row in
      visit(row)
      return true
    }
  }

  package func first<Value>(_ sql: String, _ values: any SQLValue..., read: (Row) throws -> Value?)
    throws -> Value?
  {
    var first: Value?
    try statement(sql).forEachRow(values) { row in
      first = try read(row)
      return false
    }
    return first
  }

  /// The first column of the first row; zero if there is none.
  package func int(_ sql: String, _ values: any SQLValue...) throws -> Int {
    var first = 0
    try statement(sql).forEachRow(values) { row in
      first = row.int(0) ?? 0
      return false
    }
    return first
  }

  /// Runs `body` against one unchanging state of the database.
  package func snapshot<Value>(_ body: () throws -> Value) throws -> Value {
    try transaction("BEGIN", body)
  }

  /// Commits all that `body` writes, or none of it.
  package func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    try transaction("BEGIN IMMEDIATE", body)
  }

  private func transaction<Value>(_ begin: String, _ body: () throws -> Value) throws -> Value {
    try run(begin)
    do {
      let value = try body()
      try run("COMMIT")
      return value
    } catch {
      // On a full disk, SQLite has already rolled back.
      if sqlite3_get_autocommit(handle) == 0 { _ = try? run("ROLLBACK") }
      throw error
    }
  }

  private func statement(_ sql: String) throws -> Statement {
    if let statement = recent.last(where: { $0.sql.utf8.count == sql.utf8.count && $0.sql == sql })
    {
      return statement
    }
    let statement = try statements[sql] ?? Statement(sql, on: handle)
    statements[sql] = statement
    recent = recent.suffix(5) + [statement]
    return statement
  }

  private static func escape(_ byte: UInt8) -> String {
    (byte < 16 ? "%0" : "%") + String(byte, radix: 16)
  }
}
