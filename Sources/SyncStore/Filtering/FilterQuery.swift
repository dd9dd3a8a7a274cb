import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// Has SQLite choose and order a filter's entries.
package struct FilterQuery: Sendable {
  /// The entries to choose from, in the order of their positions.
  package enum Offer: Sendable, Equatable {
    case list(key: Int, length: Int)
    /// They share one position.
    case kept(source: String)
  }

  /// An entry that is offered twice may also match twice.
  package struct Match {
    package let key: Int
    package let position: Int
    package let url: String?
  }

  /// The query has failed through its clauses, and the store is not affected.
  package struct Fault: Error {
    package let message: String
    package let isTimeout: Bool
  }

  /// In CPU time.
  private static let timeLimit = Duration.seconds(5)

  private let condition: FilterClause?
  private let order: FilterClause?

  package init(condition: FilterClause?, order: FilterClause?) {
    self.condition = condition
    self.order = order
  }

  package var changesWithTime: Bool { clauses.contains(where: \.changesWithTime) }

  package var picksByPosition: Bool { condition?.usesPosition == true }

  /// Visits the matches in their order. Without `withURLs` or any clause, no content is read.
  package func forEachMatch(
    among offers: [Offer], withURLs: Bool, in tables: Tables, at now: Date, _ body: (Match) -> Void
  ) throws {
    // In ORDER BY, a name of the result would hide a column.
    let url: SQL = withURLs ? "url" : "NULL"
    let start: SQL = """
      SELECT position, _entry_key, \(url) AS _link FROM (\(Self.entries(offers, at: now)))
      """
    func run() throws {
      try tables.db.forEachRow(start, endingIn: ending, timeLimit: Self.timeLimit) { row in
        let position: Int = try row["position"]
        body(try Match(key: row["_entry_key"], position: position, url: row["_link"]))
        return true
      }
    }
    do {
      let usesMentions = clauses.contains(where: \.usesMentions)
      try usesMentions ? tables.searchIndex.withMentions(run) : run()
    } catch let error as SQLiteError where error.isInterruption {
      throw Fault(message: "\(subject) took more than \(Self.timeLimit.brief)", isTimeout: true)
    } catch let error as SQLiteError where error.isFaultOfQuery && !clauses.isEmpty {
      throw Fault(message: "\(subject) failed: \(error.message)", isTimeout: false)
    }
  }

  private var clauses: [FilterClause] { [condition, order].compactMap { $0 } }

  private var subject: String {
    let keys = [condition.map { _ in "\"where\"" }, order.map { _ in "\"order_by\"" }]
    return keys.compactMap { $0 }.joined(separator: " or ").nonEmpty ?? "its query"
  }

  /// A clause may end in a comment, so each ends its line.
  private var ending: String {
    let filtering = condition.map { " WHERE (\($0.text)\n)" } ?? ""
    let ownTerms = order.map { "\($0.text)\n, " } ?? ""
    return "\(filtering) ORDER BY \(ownTerms)age, position, _entry_key"
  }

  /// SQLite leaves out the LEFT JOIN when none of its columns is used.
  private static func entries(_ offers: [Offer], at now: Date) -> SQL {
    """
    SELECT offered.entry AS _entry_key, position, \(now) - date AS age,
      source, id, kind, title, url, author, text, html, published_at, image_url, score,
      comment_count, details, first_seen_at,
      (SELECT refreshed_at FROM entry_times WHERE key = offered.entry) AS refreshed_at
    FROM (\(places(of: offers, at: now))) AS offered
      LEFT JOIN entry_content ON entry_content.key = offered.entry
      CROSS JOIN entry_state ON entry_state.key = offered.entry
    """
  }

  /// Each offer's positions follow those of the one before.
  private static func places(of offers: [Offer], at now: Date) -> SQL {
    var lists: [JSON.Member] = []
    var sources: [JSON.Member] = []
    var lastPosition = 0
    for offer in offers {
      switch offer {
      case .list(let key, let length):
        lists.add(String(key), lastPosition.json)
        lastPosition += min(length, Int(Int32.max))
      case .kept(let source):
        lastPosition += 1
        sources.add(source, lastPosition.json)
      }
    }
    let listed: SQL = """
      SELECT entry, value + position AS position FROM json_each(\(JSON.object(lists).text))
        CROSS JOIN listing ON list = CAST(key AS INTEGER) AND position > 0
      """
    // A union is copied before it is joined.
    guard !sources.isEmpty else { return listed }
    return """
      \(listed) UNION ALL SELECT entry, value FROM json_each(\(JSON.object(sources).text))
        CROSS JOIN kept ON source = key AND until > \(now)
      WHERE NOT EXISTS (SELECT 1 FROM removed_lists) OR NOT EXISTS (
        SELECT 1 FROM hidden_entries AS hidden WHERE hidden.key = kept.entry)
      """
  }
}
