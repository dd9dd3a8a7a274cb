import FoundationEssentials
import SyncCore
internal import SyncSQLite

/// The entries that a filter chooses from. Each member's positions follow those of the one before.
package struct Offers: Sendable {
  /// By the lists' keys, the position before the first of each.
  private var starts: [Int: Int] = [:]
  /// By the sources' names, the one position of all that each keeps.
  private var keptPositions: [String: Int] = [:]
  private var lastPosition = 0
  private var members = Checksum()

  private static let isShown: SQL = """
    (NOT EXISTS (SELECT 1 FROM removed_lists) OR NOT EXISTS (
      SELECT 1 FROM hidden_entries AS hidden WHERE hidden.key = kept.entry))
    """

  package init() {}

  /// Differs if other members are offered, or in another order.
  package var checksum: Int { members.value }

  package var keepingSources: [String] { Array(keptPositions.keys) }

  package mutating func add(list key: Int, length: Int) {
    if starts[key] == nil { starts[key] = lastPosition }
    lastPosition += min(length, Int(Int32.max))
    members.add(key)
  }

  package mutating func add(keptBy source: String) {
    lastPosition += 1
    keptPositions[source] = lastPosition
    members.add(source)
  }

  package func areMore(than count: Int, in tables: Tables) throws -> Bool {
    try lastPosition > count
      || tables.db.exists(
        "SELECT 1 FROM kept WHERE source IN \(keepingSources) LIMIT 1 OFFSET \(count - lastPosition)"
      )
  }

  /// A query with the columns `entry` and `position`.
  func places(at now: Date) -> SQL {
    let lists = starts.sorted { $0.value < $1.value }.map { JSON.Member(String($0), $1.json) }
    let listed: SQL = """
      SELECT entry, value + position AS position FROM json_each(\(JSON.object(lists).text))
        CROSS JOIN ordered_listing ON list = CAST(key AS INTEGER)
      """
    // A union is copied before it is joined.
    guard !keptPositions.isEmpty else { return listed }
    let sources = keptPositions.map { JSON.Member($0, $1.json) }
    return """
      \(listed) UNION ALL SELECT entry, value FROM json_each(\(JSON.object(sources).text))
        CROSS JOIN kept ON source = key AND until > \(now) AND \(Self.isShown)
      """
  }

  /// The same for some entries only, with the number of its rows.
  func places(of keys: [Int], in db: Connection, at now: Date) throws -> (rows: SQL, count: Int) {
    var places: [JSON.Member] = []
    try db.forEachRow("SELECT entry, list, position FROM entry_positions WHERE entry IN \(keys)") {
      guard let start = starts[try $0["list"]] else { return true }
      places.add(try $0["entry"], (start + min(try $0["position"], Int(Int32.max))).json)
      return true
    }
    try db.forEachRow(
      "SELECT entry, source FROM kept WHERE entry IN \(keys) AND until > \(now) AND \(Self.isShown)"
    ) {
      if let position = keptPositions[try $0["source"]] {
        places.add(try $0["entry"], position.json)
      }
      return true
    }
    let rows: SQL = """
      SELECT CAST(key AS INTEGER) AS entry, value AS position
      FROM json_each(\(JSON.object(places).text))
      """
    return (rows, places.count)
  }
}
