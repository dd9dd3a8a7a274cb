import SyncSQLite

extension Connection {
  package var isSyncworkerCache: Bool {
    get throws { try number("PRAGMA application_id") == CacheLayout.applicationID }
  }

  package var format: Int {
    get throws { try number("PRAGMA user_version") }
  }

  /// Whether the database holds nothing of anyone's. Litestream may have been there first.
  package var isBlank: Bool {
    get throws {
      guard try number("PRAGMA application_id") == 0 else { return false }
      return try !exists("SELECT 1 FROM sqlite_master WHERE tbl_name NOT GLOB '_litestream_*'")
    }
  }

  /// The size of the database without its free pages.
  package func usedBytes() throws -> Int {
    let pageCount = try number("PRAGMA page_count") - number("PRAGMA freelist_count")
    return try pageCount * number("PRAGMA page_size")
  }

  /// A random name that a cache gets when it is made.
  func instanceName() throws -> String? {
    try text("SELECT value FROM setting WHERE key = 'instance'")
  }

  func changeCount() throws -> Int {
    try int("SELECT value FROM setting WHERE key = 'changes'") ?? 0
  }

  func answer(to ticket: String) throws -> Answer? {
    try first("SELECT code, message, summary FROM answer WHERE ticket = \(ticket)") { row in
      var answer = Answer(summary: try row["summary"])
      if let code: String = try row["code"] {
        answer.error = CacheError(CacheError.Code(rawValue: code), try row["message"])
      }
      return answer
    }
  }
}
