import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// What is left to download: the lists that have to be looked through, and the URLs that have failed.
package struct DownloadTable {
  let db: Connection

  // MARK: Lists

  /// Of some sources. A list is due when it has changed, and when a failed URL is to be tried again.
  package func dueLists(of sources: [String], at now: Date) throws -> [String] {
    try db.texts(
      "SELECT name FROM shown_lists WHERE source IN \(sources) AND downloads_due_at <= \(now)")
  }

  /// For a list that has been looked through. It stays due if it has changed since.
  package func setDueTime(_ time: Date?, of list: ListState) throws {
    try db.run(
      """
      UPDATE list SET downloads_due_at = \(time)
      WHERE key = \(list.key) AND revision = \(list.revision)
      """)
  }

  /// Makes all lists due if the config wants other downloads than before.
  package func adopt(wishes digest: String) throws {
    guard try SettingTable(db: db).replace(.downloads, by: digest) else { return }
    try db.run("UPDATE list SET downloads_due_at = 0")
  }

  // MARK: Failures

  /// With `madeFrom`, only the failure of that saved body counts.
  package func failure(of url: String, as kind: FailedDownload.Kind, madeFrom: Int? = nil) throws
    -> FailedDownload?
  {
    let sql: SQL = """
      SELECT error, remedy, failures, retry_at, reach, attempted_at FROM failed_download
      WHERE url = \(url) AND kind = \(kind.rawValue)
        AND (\(madeFrom) ISNULL OR made_from = \(madeFrom))
      """
    return try db.first(sql) { row in
      try FailedDownload(
        error: row["error"], remedy: FailedDownload.Remedy(row), failures: row["failures"],
        attemptedAt: row["attempted_at"])
    }
  }

  /// Does nothing for an article that no entry links to any more.
  package func save(
    _ failure: FailedDownload, of url: String, as kind: FailedDownload.Kind, madeFrom: Int? = nil
  ) throws {
    if kind == .article, try !ArticleTable(db: db).makeWay(for: url, madeFrom: madeFrom) { return }
    let reach =
      if case .permission(let reach) = failure.remedy { reach.rawValue } else { Int?.none }
    try db.run(
      """
      REPLACE INTO failed_download (
        url, kind, made_from,
        attempted_at, failures, remedy,
        retry_at, reach, error
      ) VALUES (
        \(url), \(kind.rawValue), \(madeFrom),
        \(failure.attemptedAt), \(failure.failures), \(failure.remedy.name),
        \(failure.retryTime), \(reach), \(failure.error)
      )
      """)
  }

  /// Without a kind, as whatever it has failed. Returns how many there were.
  @discardableResult
  package func forgetFailure(of url: String, as kind: FailedDownload.Kind? = nil) throws -> Int {
    try db.run(
      "DELETE FROM failed_download WHERE url = \(url) AND kind = coalesce(\(kind?.rawValue), kind)")
  }
}

extension FailedDownload.Remedy {
  fileprivate init(_ row: Row) throws {
    switch try row["remedy"] as String {
    case "retry": self = .retry(at: try row["retry_at"])
    case "permission": self = .permission(beyond: .init(rawValue: try row["reach"]) ?? .none)
    case "room": self = .room
    default: self = .request
    }
  }

  fileprivate var name: String {
    switch self {
    case .retry: "retry"
    case .permission: "permission"
    case .room: "room"
    case .request: "request"
    }
  }
}
