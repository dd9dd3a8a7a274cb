import FoundationEssentials
internal import SyncSQLite

/// Rows of one kind that can go without making a hole in a list.
package enum Pile: Sendable, Equatable {
  case images
  /// Those of what has left the config.
  case hiddenResponses
  /// The bodies that only spare a download, and those of `get`.
  case ordinaryResponses
  case expiredResponses(at: Date)
  /// The images of no entry and no article, the pinned bodies of lists that are left out, and the
  /// responses that have neither a body nor a list.
  case unwantedResponses
  /// Nil stands for everyone's. The pinned bodies of a list that is open stay.
  case responses(ofSources: [String]?)
  case expiredThreads(at: Date)
  /// Those that are on no list count as the least used, and then those that are furthest down.
  case savedArticles
  /// Those that no entry links to, or that were made of a body that has changed since.
  case unwantedArticles
  /// The same for failures, and those of the images that nothing shows.
  case unwantedFailures

  /// On no list, and not kept.
  case unlistedEntries
  /// The same, and those that only a filter still shows, since it is behind or has failed.
  case spareEntries
  /// The oldest count as the least recently used.
  case keptEntries
  /// Those of them that a shorter `keep` has hidden, and that would go within a day.
  case entriesInGrace(at: Date)
  /// On no list, and hidden along with the one that they have left.
  case hiddenEntries
  /// Those that have left these lists, and are on no other.
  case formerEntries(ofLists: [Int])
  case expiredEntries(at: Date)
  /// Those that are on a fetched list stay.
  case entries(ofSources: [String])
  /// The marks of the entries that have been kept for long enough, and not those entries.
  case endedKeeping(at: Date)

  package enum Kind: Sendable {
    case responses, threads, articles, failures, entries, keeping
  }

  private static let isPinnedByOpenList: SQL =
    "(role = 'pinned' AND source IN (SELECT source FROM list WHERE entry_count > 0))"
  private static let isNotFetched: SQL = "NOT \(ListingTable.isFetched("entry_state.key"))"
  private static let isNotKept: SQL = "(key NOT IN (SELECT entry FROM kept))"

  /// For a row with `made_from`.
  private static func isLinked(_ url: SQL) -> SQL {
    """
    EXISTS (
      SELECT 1 FROM entry_content AS e WHERE e.url = \(url)
        AND (made_from ISNULL OR checksum = made_from OR e.kind != 'url'))
    """
  }

  package var kind: Kind {
    switch self {
    case .images, .hiddenResponses, .ordinaryResponses: .responses
    case .expiredResponses, .unwantedResponses, .responses: .responses
    case .expiredThreads: .threads
    case .savedArticles, .unwantedArticles: .articles
    case .unwantedFailures: .failures
    case .unlistedEntries, .spareEntries, .keptEntries, .hiddenEntries: .entries
    case .entriesInGrace, .formerEntries, .expiredEntries, .entries: .entries
    case .endedKeeping: .keeping
    }
  }

  /// A query with the columns `key`, `size` and `used_at`.
  var rows: SQL {
    switch kind {
    case .responses:
      "SELECT key, size, used_at FROM response_sizes WHERE \(condition)"
    case .threads:
      """
      SELECT key, thread_size AS size, used_at FROM thread CROSS JOIN entry_state ON key = entry
      WHERE \(condition)
      """
    case .articles:
      "SELECT key, size, \(lastUse) AS used_at FROM article WHERE \(condition)"
    case .failures:
      "SELECT key, 0 AS size, attempted_at AS used_at FROM failed_download WHERE \(condition)"
    case .entries:
      """
      SELECT key, size + thread_size AS size, \(lastUse) AS used_at FROM entry_state
      WHERE \(condition)
      """
    case .keeping:
      "SELECT entry AS key, 0 AS size, until AS used_at FROM kept WHERE \(condition)"
    }
  }

  private var lastUse: SQL {
    switch self {
    case .keptEntries, .entriesInGrace, .hiddenEntries: "date"
    case .unwantedArticles: "fetched_at"
    case .savedArticles:
      """
      coalesce((
        SELECT -min(position) FROM entry_content AS e JOIN entry_positions ON entry = e.key
        WHERE e.url = article.url), -1e10 + fetched_at)
      """
    default: "used_at"
    }
  }

  private var condition: SQL {
    switch self {
    case .images: "role = 'image'"
    case .hiddenResponses: "EXISTS (SELECT 1 FROM hidden_responses WHERE key = response_sizes.key)"
    case .ordinaryResponses: "role = 'ordinary' AND has_body"
    case .expiredThreads(let now): "thread.expires_at <= \(now)"
    case .savedArticles: "1"
    case .unwantedArticles: "NOT \(Self.isLinked("article.url"))"
    case .unwantedFailures:
      """
      NOT CASE kind
        WHEN 'article' THEN \(Self.isLinked("failed_download.url"))
        WHEN 'image' THEN EXISTS (SELECT 1 FROM entry_content WHERE image_url = failed_download.url)
        ELSE EXISTS (SELECT 1 FROM article_picture WHERE url = failed_download.url)
      END
      """
    case .expiredResponses(let now): "has_body AND expires_at <= \(now)"
    case .expiredEntries(let now):
      "is_loose AND expires_at <= \(now) AND \(Self.isNotFetched)"
    case .unlistedEntries:
      "is_loose AND NOT EXISTS (SELECT 1 FROM listing WHERE entry = entry_state.key)"
    case .spareEntries: "is_loose AND \(Self.isNotFetched)"
    case .keptEntries: "\(Self.isNotFetched) AND NOT \(Self.isNotKept)"
    case .entriesInGrace(let now):
      "\(Self.isNotFetched) AND key IN (SELECT entry FROM kept WHERE until <= \(now))"
    case .hiddenEntries:
      "\(Self.isNotFetched) AND EXISTS (SELECT 1 FROM hidden_entries WHERE key = entry_state.key)"
    case .formerEntries(let lists): "home IN \(lists) AND \(Self.isNotFetched)"
    case .endedKeeping(let now):
      "source IN (SELECT name FROM source) AND until <= \(now) AND \(KeptTable.end) <= \(now)"
    case .unwantedResponses:
      """
      CASE role
        WHEN 'image' THEN NOT EXISTS (
          SELECT 1 FROM entry_content WHERE image_url = response_sizes.url)
          AND NOT \(ArticleTable.isPicture)
        WHEN 'ordinary' THEN NOT has_body AND NOT \(ResponseTable.isCurrent("response_sizes.key"))
        WHEN 'pinned' THEN source IN (SELECT source FROM list WHERE wanted_size NOTNULL)
      END
      """
    case .responses(let sources?): "source IN \(sources) AND NOT \(Self.isPinnedByOpenList)"
    case .responses(nil): "NOT \(Self.isPinnedByOpenList)"
    case .entries(let sources):
      """
      (SELECT source FROM entry_content WHERE key = entry_state.key) IN \(sources)
        AND \(Self.isNotFetched)
      """
    }
  }
}
