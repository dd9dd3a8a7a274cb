import FoundationEssentials
internal import SyncSQLite

/// Rows of one kind that can go without making a hole in a list.
package enum Pile: Sendable, Equatable {
  case images
  /// Those that only make a request conditional, and those of `get`.
  case ordinaryResponses
  case expiredResponses(at: Date)
  /// The images of no entry and no article, and the pinned bodies of lists that are left out.
  case unwantedResponses
  /// Nil stands for everyone's. The pinned bodies of a list that is open stay.
  case responses(ofSources: [String]?)
  case expiredThreads(at: Date)
  /// Those that have a text. Those that are on no list count as the least used, and then those
  /// that are furthest down.
  case savedArticles
  /// Those that no entry links to.
  case unwantedArticles
  /// On no list, and not kept.
  case unlistedEntries
  /// The same, and those that only a filter still shows, since it is behind or has failed.
  case spareEntries
  /// Nil stands for those of every list. The oldest count as the least recently used.
  case keptEntries(ofLists: [Int]?)
  case expiredEntries(at: Date)
  /// Those that are on a fetched list stay.
  case entries(ofSources: [String])
  /// The marks of the entries that have been kept for long enough, and not those entries.
  case endedKeeping(at: Date)

  package enum Kind: Sendable {
    case responses, threads, articles, entries, keeping
  }

  private static let isPinnedByOpenList: SQL =
    "(role = 'pinned' AND source IN (SELECT source FROM list_state WHERE entry_count > 0))"
  private static let isNotFetched: SQL = "NOT \(ListingTable.isFetched("entry_state.key"))"
  private static let isNotKept: SQL = "(key NOT IN (SELECT entry FROM kept))"

  package var kind: Kind {
    switch self {
    case .images, .ordinaryResponses, .expiredResponses, .unwantedResponses, .responses: .responses
    case .expiredThreads: .threads
    case .savedArticles, .unwantedArticles: .articles
    case .unlistedEntries, .spareEntries, .keptEntries, .expiredEntries, .entries: .entries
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
    case .keptEntries: "date"
    case .unwantedArticles: "fetched_at"
    case .savedArticles:
      """
      coalesce((
        SELECT -min(position) FROM entry_content AS e JOIN listing ON entry = e.key
        WHERE e.url = article.url AND position > 0), -1e10 + fetched_at)
      """
    default: "used_at"
    }
  }

  private var condition: SQL {
    switch self {
    case .images: "role = 'image'"
    case .ordinaryResponses: "role = 'ordinary'"
    case .expiredThreads(let now): "thread.expires_at <= \(now)"
    case .savedArticles: "error ISNULL"
    case .unwantedArticles: "NOT EXISTS (SELECT 1 FROM entry_content WHERE url = article.url)"
    case .expiredResponses(let now): "expires_at <= \(now)"
    case .expiredEntries(let now):
      "expires_at <= \(now) AND \(Self.isNotFetched) AND \(Self.isNotKept)"
    case .unlistedEntries:
      "NOT EXISTS (SELECT 1 FROM listing WHERE entry = entry_state.key) AND \(Self.isNotKept)"
    case .spareEntries: "\(Self.isNotFetched) AND \(Self.isNotKept)"
    case .keptEntries(let lists?):
      "(SELECT list FROM kept WHERE entry = entry_state.key) IN \(lists)"
    case .keptEntries(nil): "NOT \(Self.isNotKept)"
    case .endedKeeping(let now): "until <= \(now)"
    case .unwantedResponses:
      """
      CASE role
        WHEN 'image' THEN NOT EXISTS (
          SELECT 1 FROM entry_content WHERE image_url = response_sizes.url)
          AND NOT \(ArticleTable.isPicture)
        WHEN 'pinned' THEN source IN (SELECT source FROM list_state WHERE wanted_size NOTNULL)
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
