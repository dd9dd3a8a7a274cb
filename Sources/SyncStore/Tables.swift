internal import SyncSQLite

/// The database, for the length of one `Store.read` or `Store.write`. It is not `Sendable`, so it
/// cannot outlive that call.
package struct Tables {
  let db: Connection

  package var settings: SettingTable { SettingTable(db: db) }
  package var sources: SourceTable { SourceTable(db: db) }
  package var lists: ListTable { ListTable(db: db) }
  package var listings: ListingTable { ListingTable(db: db) }
  package var filters: FilterTable { FilterTable(db: db) }
  package var evaluations: EvaluationTable { EvaluationTable(db: db) }
  package var kept: KeptTable { KeptTable(db: db) }
  package var arrivals: ArrivalTable { ArrivalTable(db: db) }
  package var entries: EntryTable { EntryTable(db: db) }
  package var searchIndex: SearchIndex { SearchIndex(db: db) }
  package var threads: ThreadTable { ThreadTable(db: db) }
  package var comments: CommentTable { CommentTable(db: db) }
  package var articles: ArticleTable { ArticleTable(db: db) }
  package var downloads: DownloadTable { DownloadTable(db: db) }
  package var robots: RobotsTable { RobotsTable(db: db) }
  package var responses: ResponseTable { ResponseTable(db: db) }
  package var pauses: PauseTable { PauseTable(db: db) }
  package var turns: TurnTable { TurnTable(db: db) }
  package var quotas: QuotaTable { QuotaTable(db: db) }
  package var activity: ActivityTable { ActivityTable(db: db) }
  package var answers: AnswerTable { AnswerTable(db: db) }
  package var space: Space { Space(db: db) }
}

@available(*, unavailable)
extension Tables: Sendable {}
