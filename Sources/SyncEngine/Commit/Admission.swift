import SyncStore

/// Decides, within one transaction, which new lists fit within `max_size`. To refuse one costs
/// far less than to store it and prune it again.
struct Admission {
  /// Entries take at most this many times their size in the file.
  private static let mostOverhead = 3

  private let tables: Tables
  /// Read when the cache is near its limit, and only then.
  private var occupancy: Occupancy?

  init(_ tables: Tables) {
    self.tables = tables
  }

  mutating func admits(entryBytes: Int) throws -> Bool {
    let mostBytes = try tables.space.usedBytes() + entryBytes * Self.mostOverhead
    if occupancy == nil, try mostBytes <= SizeLimit(tables.settings.maxSize).bytes { return true }
    let size = try size(ofEntries: entryBytes)
    return occupancy?.admit(size: size) ?? true
  }

  /// What they would take in the file.
  mutating func size(ofEntries entryBytes: Int) throws -> Int {
    // The words of the lists before this one are to be measured too.
    if occupancy == nil { try tables.searchIndex.catchUp() }
    let known = try occupancy ?? Occupancy(of: tables)
    occupancy = known
    return known.footprint.bytes(forEntries: entryBytes)
  }
}
