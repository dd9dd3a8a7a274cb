import CSyncSQLite
import Glibc

/// A failed SQLite call, with its code, its message and the SQL.
package struct SQLiteError: Error, CustomStringConvertible {
  package let code: Int32
  /// SQLite's words, with the system's reason for an I/O error.
  package let message: String
  package let sql: String?

  init(_ handle: OpaquePointer?, sql: String? = nil) {
    let recentErrno = errno
    code = sqlite3_extended_errcode(handle)
    self.sql = sql
    let words = String(cString: sqlite3_errmsg(handle))
    let isFromSystem = [SQLITE_IOERR, SQLITE_CANTOPEN].contains(Self.primary(of: code))
    // SQLite records no errno for a write that fails during COMMIT.
    let recordedErrno = sqlite3_system_errno(handle)
    let cause = recordedErrno != 0 ? recordedErrno : recentErrno
    message = isFromSystem && cause != 0 ? "\(words) (\(String(cString: strerror(cause))))" : words
  }

  /// A row is not as the code that reads it expects.
  init(misread message: String, sql: String) {
    code = SQLITE_ERROR
    self.message = message
    self.sql = sql
  }

  package init(corruption message: String) {
    code = SQLITE_CORRUPT
    self.message = message
    sql = nil
  }

  package init(lackOfSpace message: String) {
    code = SQLITE_FULL
    self.message = message
    sql = nil
  }

  init(busy message: String) {
    code = SQLITE_BUSY
    self.message = message
    sql = nil
  }

  package var description: String {
    guard isOne(of: SQLITE_ERROR, SQLITE_CONSTRAINT), let sql else { return message }
    return "\(message), in: \(sql.prefix(120))"
  }

  /// The file's content is damaged. No other error justifies a rebuild.
  package var isCorruption: Bool { isOne(of: SQLITE_CORRUPT, SQLITE_NOTADB) }

  package var isFull: Bool { isOne(of: SQLITE_FULL) }

  /// The disk is full, or a write failed as it does at a limit on file size.
  package var isOutOfSpace: Bool { isOne(of: SQLITE_FULL, SQLITE_IOERR) }

  /// A writer is starting or stopping, and a new connection will succeed in a moment.
  package var isPassing: Bool { isOne(of: SQLITE_BUSY, SQLITE_READONLY, SQLITE_PROTOCOL) }

  package var isCannotOpen: Bool { isOne(of: SQLITE_CANTOPEN) }

  /// A query has run out of its time.
  package var isInterruption: Bool { isOne(of: SQLITE_INTERRUPT) }

  /// The query itself is at fault, and the database and its transaction are as they were.
  package var isFaultOfQuery: Bool { isOne(of: SQLITE_ERROR, SQLITE_TOOBIG, SQLITE_MISMATCH) }

  private func isOne(of primaryCodes: Int32...) -> Bool {
    primaryCodes.contains(Self.primary(of: code))
  }

  private static func primary(of extendedCode: Int32) -> Int32 { extendedCode & 0xFF }
}
