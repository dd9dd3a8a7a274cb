import SyncCore
import SyncStore

// The entries that have not changed keep their order. Those that have are taken out, and the ones among
// them that match are put back where they belong.
extension FilterEvaluation {
  /// Nil if the reserve has run out.
  func update(_ list: Int, after last: EvaluationTable.Evaluation, for changed: [Int]) throws
    -> Result?
  {
    let order = try FilterOrder(
      listedCount: tables.listings.length(of: list), reserve: last.reserve,
      changedOnList: tables.listings.entries(among: changed, on: list), changed: Set(changed))
    func keys(at indices: [Int]) throws -> [Int] {
      let listed = indices.prefix { $0 < order.listedCount }
      let reserved = indices.dropFirst(listed.count).map { last.reserve[$0 - order.listedCount] }
      return try (listed.isEmpty ? [] : tables.listings.keys(at: Array(listed), on: list))
        + reserved
    }
    var (matches, links) = try select(among: changed)
    let depths = try Placement.depths(of: matches, inOrderOf: order.unchangedCount) {
      try keys(at: $0.map(order.index(ofUnchanged:)))
    } sort: {
      try sorted($0)
    }
    guard let depths else { return nil }
    // Entries that are not known may come before one that is last.
    let placed = zip(matches, depths).filter { last.hasAll || $1 < order.unchangedCount }.map {
      (key: $0, depth: $1)
    }
    let whole = order.reordering(placing: placed)
    guard last.hasAll || whole.count >= limit else { return nil }

    let reserve = try whole[limit..<limit + Self.reserveSize].pieces.flatMap { piece in
      switch piece {
      case .kept(let indices): try keys(at: Array(indices))
      case .added(let keys): keys
      }
    }
    let listed = whole[0..<limit]
    let promoted = Set(listed.addedKeys).subtracting(matches)
    links.merge(try select(among: withRivals(Array(promoted))).links) { own, _ in own }
    return Result(
      keys: order.changedKeys(in: listed), links: links,
      state: state(
        reserve: reserve, hasAll: last.hasAll && whole.count <= limit + Self.reserveSize),
      part: (changed, listed))
  }

  private func sorted(_ keys: [Int]) throws -> [Int] {
    var sorted: [Int] = []
    try filter.query.withoutCondition.forEachMatch(in: offers, among: keys, tables: tables, at: now)
    {
      sorted.append($0.key)
    }
    return sorted.unique()
  }
}
