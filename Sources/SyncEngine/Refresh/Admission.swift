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
    var occupancy = try presentOccupancy()
    let isAdmitted = occupancy.admit(size: occupancy.footprint.bytes(forEntries: entryBytes))
    self.occupancy = occupancy
    return isAdmitted
  }

  /// What they would take in the file.
  mutating func size(ofEntries entryBytes: Int) throws -> Int {
    try presentOccupancy().footprint.bytes(forEntries: entryBytes)
  }

  private mutating func presentOccupancy() throws -> Occupancy {
    if let occupancy { return occupancy }
    // The words of the lists before this one are to be measured too.
    try tables.searchIndex.catchUp()
    let measured = try Occupancy(of: tables)
    occupancy = measured
    return measured
  }
}
