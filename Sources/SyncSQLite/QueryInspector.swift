import CSyncSQLite
import SyncCore

/// Compiles a user's SQL in an empty database, under an authorizer that lets it compute and read
/// nothing. Text that passes here therefore names no table of any other database either.
package final class QueryInspector {
  /// Why a query did not pass.
  package enum Objection: Error {
    /// It reads a table or the connection's state, or is no query.
    case reachesOutside
    case hasParameter
    case unknownColumn(String)
    case unknownFunction(String)
    /// In SQLite's words.
    case other(String)
  }

  /// These only take a value apart.
  private static let allowedTables: Set = ["json_each", "json_tree"]
  private static let forbiddenFunctions: Set = [
    "load_extension", "fts3_tokenizer", "rtreecheck", "sqlite_log", "changes", "total_changes",
    "last_insert_rowid",
  ]

  /// The functions that the queries so far call, in lower case.
  package private(set) var calledFunctions: Set<String> = []
  private let connection: Connection
  private var hasRefused = false

  package init() throws {
    connection = try Connection(path: "/inspector", .scratch)
    // Otherwise a misspelt name in double quotes would pass as a string.
    _ = sync_db_config(connection.handle, SQLITE_DBCONFIG_DQS_DML, 0)
    _ = sync_keep_only_json_modules(connection.handle)
    // The first use of these tables touches the schema, which the authorizer would refuse.
    try connection.run("SELECT 1 FROM json_each('[]'), json_tree('[]')")
    sqlite3_set_authorizer(
      connection.handle,
      { inspector, action, first, second, _, _ in
        guard let inspector else { return SQLITE_DENY }
        return Unmanaged<QueryInspector>.fromOpaque(inspector).takeUnretainedValue().authorize(
          action, first.map(String.init(cString:)) ?? "", second.map(String.init(cString:)) ?? "")
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Throws an `Objection` unless the query compiles. It may call `function` with one argument.
  package func inspect(_ query: String, allowing function: String) throws {
    hasRefused = false
    do {
      let parameterCount = try connection.withFunction(function, argumentCount: 1, { _ in 0 }) {
        let statement = try Statement(query, on: connection.handle)
        return withExtendedLifetime(statement) { sqlite3_bind_parameter_count(statement.handle) }
      }
      if parameterCount > 0 { throw Objection.hasParameter }
    } catch let error as SQLiteError {
      throw hasRefused ? Objection.reachesOutside : Objection(message: error.message)
    }
  }

  /// The whole number that an expression without columns comes to, if it has one.
  package func number(_ expression: String) -> Int? {
    var number: Int?
    try? Statement("SELECT CAST((\(expression)\n) AS INTEGER)", on: connection.handle)
      .forEachRow([]) { row in
        number = row.int(at: 0)
        return false
      }
    return number
  }

  private func authorize(_ action: Int32, _ first: String, _ second: String) -> Int32 {
    if action == SQLITE_FUNCTION { calledFunctions.insert(second.lowercased()) }
    let isAllowed =
      switch action {
      case SQLITE_SELECT, SQLITE_RECURSIVE: true
      case SQLITE_FUNCTION: !Self.forbiddenFunctions.contains(second.lowercased())
      case SQLITE_READ: Self.mayRead(table: first.lowercased(), column: second)
      default: false
      }
    if !isAllowed { hasRefused = true }
    return isAllowed ? SQLITE_OK : SQLITE_DENY
  }

  /// A count of rows comes with no column, also that of a table which the query's own `WITH` makes.
  private static func mayRead(table: String, column: String) -> Bool {
    let isBuiltIn = table.hasPrefix("sqlite_") || table.hasPrefix("pragma_")
    return allowedTables.contains(table) || (column.isEmpty && !isBuiltIn)
  }
}

extension QueryInspector.Objection {
  fileprivate init(message: String) {
    if let rest = message.after(prefix: "no such column: ") {
      // Later versions put a name in double quotes back into them, and add a hint.
      self = .unknownColumn(rest.after(prefix: "\"")?.cut(at: "\"").head ?? rest)
    } else if let name = message.after(prefix: "no such function: ") {
      self = .unknownFunction(name)
    } else if message.hasPrefix("no such table: ") {
      self = .reachesOutside
    } else {
      self = .other(message)
    }
  }
}
