import FoundationEssentials
import SyncStore

/// Gives a list its entries, in their order.
struct OrderWriter {
  let tables: Tables
  let list: ListState

  /// Also notes which entries arrive, and which are kept on `terms`: those of the list as it was.
  /// `before` is empty for a list that was closed, whatever rows it has left.
  func writeFetched(
    _ keys: [Int], replacing before: [Int], keeping terms: KeptTable.Terms?, at now: Date
  ) throws {
    guard keys != before || before.isEmpty else { return }
    let former = before.isEmpty ? try tables.listings.keys(on: list.key) : before
    let departures = Array(Set(former).subtracting(keys))
    try write(keys, replacing: before, hasGaps: false)
    try tables.kept.release(keys)
    try tables.entries.setHome(of: departures, to: list.key)
    if let terms { try tables.kept.keep(departures, on: terms, at: now) }
    try ArrivalWriter(tables: tables, list: list.key, now: now).write(fetched: keys)
  }

  func writeFiltered(_ keys: [Int]) throws {
    let before = list.entryCount > 0 ? try tables.listings.keys(on: list.key) : []
    let hasGaps = try tables.filters.hasGaps(list.key)
    guard keys != before || before.isEmpty || hasGaps else { return }
    try write(keys, replacing: before, hasGaps: hasGaps)
  }

  /// A list's first content raises its revision too, even if it is empty.
  private func write(_ keys: [Int], replacing before: [Int], hasGaps: Bool) throws {
    try tables.listings.setOrder(keys, on: list.key, replacing: hasGaps ? [] : before)
    guard keys != before || list.revision == 0 else { return }
    try tables.lists.raiseRevision(of: list.key)
    try tables.settings.schedulePruning()
  }
}
