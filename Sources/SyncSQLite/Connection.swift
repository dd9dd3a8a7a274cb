import CSyncSQLite
import FoundationEssentials
import SyncCore

/// One connection to a database, with its prepared statements. It is for one thread at a time.
package final class Connection {
  package enum Access {
    /// Creates and changes no file, and works for a user who may not write the folder.
    case readOnly
    /// Read-only and without locks, for a file that nobody is writing.
    case immutable
    /// Creates the file if need be, and leaves `-wal` and `-shm` behind: without them, a user who
    /// may not write the folder could not read.
    case readWrite
    /// An empty database in memory. The path is only its name.
    case scratch
  }

  private static let writerPatience = Duration.seconds(5)
  private static let readerPatience = Duration.milliseconds(250)

  let handle: OpaquePointer?
  private var statements: [SQL.Template: Statement] = [:]

  package init(path: String, _ access: Access) throws {
    var handle: OpaquePointer?
    let flags = access.openingFlags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX
    let result = sqlite3_open_v2(Self.uri(of: path) + access.uriQuery, &handle, flags, nil)
    self.handle = handle
    guard result == SQLITE_OK else { throw SQLiteError(handle) }
    var enabled: Int32 = 1
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &enabled)
    _ = sync_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled)
    let patience = access == .readWrite ? Self.writerPatience : Self.readerPatience
    sqlite3_busy_timeout(handle, Int32(patience.seconds * 1000))
  }

  deinit {
    statements = [:]
    sqlite3_close_v2(handle)
  }

  /// Spares every allocation a global lock. Only a program may choose this, and only before its
  /// first connection.
  package static func disableMemoryStatistics() {
    _ = sync_disable_memory_statistics()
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
  package func run(_ sql: SQL) throws -> Int {
    try forEachRow(sql) { _ in true }
    return Int(sqlite3_changes(handle))
  }

  /// Visits the rows of a query while `body` returns true.
  package func forEachRow(_ sql: SQL, _ body: (Row) throws -> Bool) throws {
    try statement(for: sql).forEachRow(sql.values, body)
  }

  /// Runs `body` against one unchanging state of the database.
  package func snapshot<Value>(_ body: () throws -> Value) throws -> Value {
    try transaction(startingWith: "BEGIN", body)
  }

  /// Commits all that `body` writes, or none of it.
  package func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    try transaction(startingWith: "BEGIN IMMEDIATE", body)
  }

  private func transaction<Value>(
    startingWith begin: SQL, _ body: () throws -> Value
  ) throws -> Value {
    try run(begin)
    do {
      let value = try body()
      try run("COMMIT")
      return value
    } catch {
      // On a full disk, SQLite has already rolled back.
      let isStillOpen = sqlite3_get_autocommit(handle) == 0
      // The first error is the one that names the cause.
      if isStillOpen { _ = try? run("ROLLBACK") }
      throw error
    }
  }

  private func statement(for sql: SQL) throws -> Statement {
    if let prepared = statements[sql.template] { return prepared }
    let statement = try Statement(sql.template.text, on: handle)
    statements[sql.template] = statement
    return statement
  }

  private static func uri(of path: String) -> String {
    URL(filePath: path, directoryHint: .notDirectory).absoluteString
  }
}

extension Connection.Access {
  fileprivate var openingFlags: Int32 {
    switch self {
    case .readOnly, .immutable: SQLITE_OPEN_READONLY
    case .readWrite, .scratch: SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
    }
  }

  fileprivate var uriQuery: String {
    switch self {
    case .readOnly: "?readonly_shm=1"
    case .immutable: "?immutable=1"
    case .readWrite: ""
    case .scratch: "?mode=memory"
    }
  }
}
