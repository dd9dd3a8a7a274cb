import CSyncSQLite
import Glibc

/// A failed SQLite call, with its code, its message and the SQL.
package struct SQLiteError: Error, CustomStringConvertible {
  package let code: Int32
  /// SQLite's words, with the system's reason for an I/O error.
  package let message: String
  package let sql: String?

  init(_ handle: OpaquePointer?, sql: String? = nil) {
    let recent = errno
    code = sqlite3_extended_errcode(handle)
    self.sql = sql
    let isFromSystem = [SQLITE_IOERR, SQLITE_CANTOPEN].contains(code & 0xFF)
    // SQLite records no errno for a write that fails during COMMIT.
    let cause = sqlite3_system_errno(handle) != 0 ? sqlite3_system_errno(handle) : recent
    let reason = isFromSystem && cause != 0 ? " (\(String(cString: strerror(cause))))" : ""
    message = String(cString: sqlite3_errmsg(handle)) + reason
  }

  package init(corruption message: String) {
    (code, self.message, sql) = (SQLITE_CORRUPT, message, nil)
  }

  package var description: String {
    guard code & 0xFF == SQLITE_ERROR || code & 0xFF == SQLITE_CONSTRAINT, let sql else {
      return message
    }
    return "\(message), in: \(sql.prefix(120))"
  }

  /// The file's content is damaged. No other error justifies a rebuild.
  package var isCorruption: Bool { [SQLITE_CORRUPT, SQLITE_NOTADB].contains(code & 0xFF) }

  /// The disk is full, or a write failed as it does at a limit on file size.
  package var isOutOfSpace: Bool { [SQLITE_FULL, SQLITE_IOERR].contains(code & 0xFF) }

  /// A writer is starting or stopping, and a new connection will succeed in a moment.
  package var isPassing: Bool {
    [SQLITE_BUSY, SQLITE_READONLY, SQLITE_PROTOCOL].contains(code & 0xFF)
  }

  package var isCannotOpen: Bool { code & 0xFF == SQLITE_CANTOPEN }
}
