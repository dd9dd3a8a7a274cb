import SyncCache
import SyncCore
internal import SyncSQLite

// Changing a list's order, at a cost that follows the change.
extension ListingTable {
  /// What a reordering has done, by the entries' keys. One that has moved is in both.
  package struct Moves {
    package let removed: [Int]
    /// In the order of the list.
    package let added: [Int]

    package var all: [Int] { removed + added }

    package var departures: [Int] {
      removed.isEmpty ? [] : Array(Set(removed).subtracting(added))
    }
  }

  /// Also removes the rows that a closed list has left behind.
  @discardableResult
  package func apply(_ reordering: Reordering, to list: Int) throws -> Moves {
    let oldRuns = try runs(of: list)
    let plan = RunPlan(reordering, of: oldRuns)
    let removed = try plan.vacated.flatMap { try takeEntries(from: $0, of: list) }
    // A run may get slots that another has had, so all are emptied first.
    let contents = try plan.runs.map { run in
      try run.content.flatMap { part in
        switch part {
        case .stored(let slots): try takeEntries(from: slots, of: list)
        case .added(let keys): keys
        }
      }
    }
    for (run, keys) in zip(plan.runs, contents) {
      try insert(keys, on: list, from: run.slots.lowerBound, by: 1)
    }
    let newRuns = plan.runs.map(\.slots)
    if newRuns != oldRuns { try setRuns(newRuns, of: list) }
    let count = newRuns.reduce(0) { $0 + $1.count }
    try setPlaces(upTo: count, of: list)
    try db.run(
      "UPDATE list SET entry_count = \(count) WHERE key = \(list) AND entry_count != \(count)")
    return Moves(removed: removed.filter { $0 > 0 }, added: reordering.addedKeys)
  }

  /// Its last position, with any gaps.
  package func length(of list: Int) throws -> Int {
    let length = try db.length(ofList: list)
    guard try (0...db.usedBytes()).contains(length) else {
      throw SQLiteError(corruption: "a list has \(length) positions")
    }
    return length
  }

  /// The keys of the entries with these indices, which count from 0.
  package func keys(at indices: [Int], on list: Int) throws -> [Int] {
    try db.ints(
      """
      SELECT entry FROM json_each(\(SQL.array(indices))) AS wanted
        CROSS JOIN listing ON list = \(list) AND slot = value + 1 + (
          SELECT shift FROM run WHERE run.list = \(list) AND last_position > value
          ORDER BY last_position LIMIT 1)
      ORDER BY wanted.key
      """)
  }

  /// By their indices, those of some entries that are on a list, and its gaps.
  package func entries(among keys: [Int], on list: Int) throws -> [Int: Int] {
    let sql: SQL = """
      SELECT position, entry
      FROM (SELECT value FROM json_each(\(SQL.array(keys))) UNION \(Gaps.marks))
        CROSS JOIN entry_positions ON entry = value AND list = \(list)
      """
    let pairs: [(Int, Int)] = try db.rows(sql) { try ($0["position"] - 1, $0["entry"]) }
    return Dictionary(pairs) { first, _ in first }
  }

  func setRuns(_ runs: [Range<Int>], of list: Int) throws {
    try db.run("DELETE FROM run WHERE list = \(list)")
    var length = 0
    for slots in runs {
      let shift = slots.lowerBound - (length + 1)
      length += slots.count
      try db.run(
        """
        INSERT INTO run (list, last_position, first_slot, shift)
        VALUES (\(list), \(length), \(slots.lowerBound), \(shift))
        """)
    }
  }

  func setPlaces(upTo length: Int, of list: Int) throws {
    let placeCount =
      try db.int("SELECT max(position) FROM place WHERE list = \(list) AND position > 0") ?? 0
    if length < placeCount {
      try db.run("DELETE FROM place WHERE list = \(list) AND position > \(length)")
    } else if length > placeCount {
      let positions = SQL.array(Array(placeCount + 1...length))
      try db.run("INSERT INTO place SELECT \(list), value FROM json_each(\(positions))")
    }
  }

  private func runs(of list: Int) throws -> [Range<Int>] {
    let sql: SQL = """
      SELECT first_slot, last_position + shift AS last_slot FROM run
      WHERE list = \(list) AND last_slot BETWEEN first_slot AND \(Int.max / 2) AND first_slot > 0
      ORDER BY last_position
      """
    return try db.rows(sql) { try $0["first_slot"]..<$0["last_slot"] + 1 }
  }

  private func takeEntries(from slots: Range<Int>, of list: Int) throws -> [Int] {
    let rows: SQL = """
      FROM listing WHERE list = \(list) AND slot >= \(slots.lowerBound) AND slot < \(slots.upperBound)
      """
    let keys = try db.ints("SELECT entry \(rows) ORDER BY slot")
    try db.run("DELETE \(rows)")
    return keys
  }
}
