import FoundationEssentials
import SyncStore

/// Gives a list its entries, and notes which of them arrive.
struct OrderWriter {
  let tables: Tables
  let list: ListState
  let now: Date

  /// `before` is empty for a list that was closed, whatever rows it has left. `terms` are those of
  /// the list as it was.
  func writeFetched(_ keys: [Int], replacing before: [Int], keeping terms: KeptTable.Terms?) throws
  {
    guard keys != before || before.isEmpty else { return }
    let former = terms != nil && before.isEmpty ? try tables.listings.keys(on: list.key) : before
    try tables.listings.setOrder(keys, on: list.key, replacing: before)
    let (staying, entering) = try noteChange(from: before, to: keys)
    try tables.kept.release(entering)
    if let terms {
      try tables.kept.keep(former.filter { !staying.contains($0) }, on: terms, at: now)
    }
    try noteArrivals(among: tables.arrivals.newcomers(entering, onFetched: list.key))
  }

  func writeFiltered(_ keys: [Int], isUnique: Bool) throws {
    let before = list.entryCount > 0 ? try tables.listings.keys(on: list.key) : []
    let hasGaps = try tables.filters.hasGaps(list.key)
    guard keys != before || before.isEmpty || hasGaps else { return }
    try tables.listings.setOrder(keys, on: list.key, replacing: hasGaps ? [] : before)
    let entering = try noteChange(from: before, to: keys).entering
    try noteArrivals(
      among: tables.arrivals.newcomers(entering) { isUnique ? Link.checksum(of: $0) : nil })
  }

  /// A list's first content raises its revision too, even if it is empty.
  private func noteChange(
    from before: [Int], to keys: [Int]
  ) throws -> (staying: Set<Int>, entering: [Int]) {
    if keys != before || list.revision == 0 {
      try tables.lists.raiseRevision(of: list.key)
      try tables.settings.schedulePruning()
    }
    let staying = Set(before).intersection(keys)
    try tables.arrivals.noteDepartures(from: list.key, except: staying, at: now)
    return (staying, keys.filter { !staying.contains($0) })
  }

  private func noteArrivals(among newcomers: [ArrivalTable.Newcomer]) throws {
    guard !newcomers.isEmpty else { return }
    let arrivals = tables.arrivals
    let memories = try arrivals.memories(like: newcomers, on: list.key)
    let diff = ArrivalDiff(newcomers, memories: memories, at: now)
    for (seq, newcomer) in diff.returning.sorted(by: { $0.key < $1.key }) {
      try arrivals.noteReturn(of: newcomer, rememberedAs: seq, on: list.key)
    }
    try arrivals.forget(diff.outdated, on: list.key)
    try arrivals.add(diff.unknown, twins: diff.twins, on: list.key, at: now)
  }
}
