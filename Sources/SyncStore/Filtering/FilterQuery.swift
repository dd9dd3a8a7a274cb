import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// Has SQLite choose and order a filter's entries.
package struct FilterQuery: Sendable {
  /// An entry that is offered twice may also match twice.
  package struct Match {
    package let key: Int
    package let position: Int
    /// The `Link.checksum` of its URL.
    package let link: Int?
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

  /// The ages in seconds at which an entry that stays as it is may begin or cease to match, or change
  /// places with another such. Nil if that can happen otherwise too.
  package var ageBounds: [Int]? {
    let bounds = clauses.compactMap(\.ageBounds)
    return bounds.count == clauses.count ? bounds.joined().unique() : nil
  }

  /// The same order, for entries that are known to match.
  package var withoutCondition: FilterQuery { FilterQuery(condition: nil, order: order) }

  /// Visits the matches in their order; with `keys`, only those among them. Without a clause, no content
  /// is read.
  package func forEachMatch(
    in offers: Offers, among keys: [Int]? = nil, tables: Tables, at now: Date,
    _ body: (Match) -> Void
  ) throws {
    let few = try keys.map { try offers.places(of: $0, in: tables.db, at: now) }
    guard few?.count != 0 else { return }
    let entries = Self.entries(at: few?.rows ?? offers.places(at: now), now: now)
    func run() throws {
      let start: SQL = "SELECT position, _entry_key, _link FROM (\(entries))"
      try tables.db.forEachRow(start, endingIn: ending, timeLimit: Self.timeLimit) { row in
        let position: Int = try row["position"]
        body(try Match(key: row["_entry_key"], position: position, link: row["_link"]))
        return true
      }
    }
    do {
      let usesMentions = clauses.contains(where: \.usesMentions)
      try usesMentions ? tables.searchIndex.withMentions(entryCount: few?.count, run) : run()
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
  private static func entries(at places: SQL, now: Date) -> SQL {
    """
    SELECT offered.entry AS _entry_key, link AS _link, position, \(now) - date AS age,
      source, id, kind, title, url, author, text, html, published_at, image_url, score,
      comment_count, details, first_seen_at,
      (SELECT refreshed_at FROM entry_times WHERE key = offered.entry) AS refreshed_at
    FROM (\(places)) AS offered
      LEFT JOIN entry_content ON entry_content.key = offered.entry
      CROSS JOIN entry_state ON entry_state.key = offered.entry
    """
  }
}
