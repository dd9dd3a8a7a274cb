import FoundationEssentials
import SyncCore
import SyncStore

extension Occupancy {
  /// This looks at every entry's size, so it is for a cache that is at its limit.
  init(of tables: Tables) throws {
    let space = tables.space
    let footprint = try space.footprint()
    let piles: [Pile] = [.savedArticles, .spareEntries, .keptEntries]
    let evictable = try footprint.bytes(
      forEntries: piles.map(space.bytes).reduce(0, +),
      responses: space.bytes(of: .images) + space.bytes(of: .ordinaryResponses))
    var neededBytes = try space.usedBytes() - evictable
    var tenants: [Tenant] = []
    for list in try space.tenants() {
      let size = footprint.bytes(forEntries: list.entryBytes, responses: list.pinnedBytes)
      if list.isRemoved {
        neededBytes -= size
      } else {
        tenants.append(Tenant(key: list.key, name: list.name, size: size))
      }
    }
    self.init(
      limit: SizeLimit(try tables.settings.maxSize), footprint: footprint, neededBytes: neededBytes,
      tenants: tenants)
  }
}

extension Tables {
  /// The lists that are left out, and are to get another try.
  func returningLists(at now: Date) throws -> [ListTable.LeftOut] {
    let leftOut = try lists.leftOut()
    return leftOut.isEmpty ? [] : try Occupancy(of: self).returning(among: leftOut, at: now)
  }

  /// Its entries go with it, also from the filters. Those stay.
  func leaveOut(list key: Int, size: Int, at now: Date) throws {
    try lists.leaveOut(key, size: size, reason: Shortage.cause.description, at: now)
  }
}
