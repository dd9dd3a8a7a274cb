import FoundationEssentials
import SyncCore
import SyncStore

/// Finds a filter's entries: from those that have changed if it can, and else from all that its members
/// offer. It throws a `FilterQuery.Fault` if the query fails.
struct FilterEvaluation {
  struct Result {
    /// In their order. With `part`, only those within its scope.
    let keys: [Int]
    /// The checksums of the links that count only once, by their entries' keys.
    let links: [Int: Int]
    /// What the next evaluation starts from.
    let state: EvaluationTable.Evaluation
    /// Nil if all entries were looked at.
    var part: (scope: [Int], reordering: Reordering)?
  }

  /// So many entries beyond its limit are remembered, to take the places of those that leave.
  static let reserveSize = 256
  /// It takes this many times as long to place a changed entry as to evaluate one among all.
  private static let costOfChange = 8
  /// So few changes take no time either way.
  private static let fewChanges = 64

  let filter: Filter
  let offers: Offers
  let tables: Tables
  let now: Date

  /// The reserve can always be added to it.
  var limit: Int { filter.limit ?? .max - Self.reserveSize }

  func whole() throws -> Result {
    let (keys, links) = try select(among: nil)
    let rest = keys.dropFirst(limit)
    return Result(
      keys: Array(keys.prefix(limit)), links: links,
      state: state(
        reserve: Array(rest.prefix(Self.reserveSize)), hasAll: rest.count <= Self.reserveSize))
  }

  /// Nil if it has to be evaluated as a whole, or that is quicker.
  func update(_ list: Int) throws -> Result? {
    guard let bounds = filter.query.ageBounds, let last = try tables.evaluations.last(of: list),
      last.offers == offers.checksum, last.time <= now
    else { return nil }
    let log = tables.evaluations
    var (changed, formerLinks) = try log.changes(after: list)
    changed += try log.keys(keptBy: offers.keepingSources, from: last.time, to: now)
    changed += try bounds.flatMap { try log.keys(crossing: $0, from: last.time, to: now) }
    changed = try withRivals(changed, formerLinks: formerLinks)
    let cost = changed.count * Self.costOfChange
    guard try changed.count <= Self.fewChanges || offers.areMore(than: cost, in: tables) else {
      return nil
    }
    return try update(list, after: last, for: changed)
  }

  /// Entries with one link stand or fall together.
  func withRivals(_ keys: [Int], formerLinks: [Int] = []) throws -> [Int] {
    guard filter.isUnique, !keys.isEmpty else { return keys.unique() }
    return try (keys + tables.evaluations.keys(sharingLinksWith: keys, or: formerLinks)).unique()
  }

  /// The entries that belong on the filter but for its limit. `keys` has to have all of their rivals.
  func select(among keys: [Int]?) throws -> (keys: [Int], links: [Int: Int]) {
    var selection = FilterSelection()
    try filter.query.forEachMatch(in: offers, among: keys, tables: tables, at: now) {
      selection.add(key: $0.key, position: $0.position, link: filter.isUnique ? $0.link : nil)
    }
    let provenances = try tables.listings.provenances(of: selection.rivals)
    return (selection.keys(provenances: provenances), selection.links(provenances: provenances))
  }

  func state(reserve: [Int], hasAll: Bool) -> EvaluationTable.Evaluation {
    .init(time: now, offers: offers.checksum, reserve: reserve, hasAll: hasAll)
  }
}
