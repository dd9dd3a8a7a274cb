import FoundationEssentials
import SyncCache
import SyncStore

/// Which lists get the room within `max_size`.
///
/// A list that is in stays in, so that the same ones stay out. But the largest give way first,
/// since one that can hardly fit must not keep many others out.
struct Occupancy: Sendable {
  struct Tenant: Sendable, Equatable {
    let key: Int
    let name: String
    /// In the file.
    let size: Int
  }

  /// A list gives way to a new one only if it is this many times as large.
  private static let ratioForGivingWay = 2

  let limit: SizeLimit
  let footprint: Footprint
  /// What is in use, without what can be evicted before any list.
  private(set) var neededBytes: Int
  /// The smallest first; among equals, in the order of the config.
  private var tenants: [Tenant]

  init(limit: SizeLimit, footprint: Footprint, neededBytes: Int, tenants: [Tenant]) {
    self.limit = limit
    self.footprint = footprint
    self.neededBytes = neededBytes
    self.tenants = tenants.sorted { $0.size < $1.size }
  }

  /// Whether a list that is not stored yet is to be. If it is, it counts from now on.
  mutating func admit(size: Int) -> Bool {
    if neededBytes + size > limit.bytes {
      guard let largest = tenants.last, largest.size > size * Self.ratioForGivingWay else {
        return false
      }
      neededBytes -= tenants.removeLast().size
    }
    neededBytes += size
    return true
  }

  /// The lists that have to go for the rest to fit.
  var victims: [Tenant] {
    tenants.reversed().prefix(covering: neededBytes - limit.bytes, by: \.size)
  }

  /// Those of the lists that are left out which get another try.
  func returning(among leftOut: [ListTable.LeftOut], at now: Date) -> [ListTable.LeftOut] {
    var room = limit.bytesWithRoomToSpare - neededBytes
    return leftOut.sorted { $0.size < $1.size }.filter { list in
      room -= list.size
      return room >= 0 || list.retryAt <= now
    }
  }

  /// A round `max_size` under which all of them would return, with a little room to grow.
  func sufficientSize(for leftOut: [ListTable.LeftOut]) -> Int {
    let leastSize = 1_000_000
    let total = max(leftOut.reduce(neededBytes) { $0 + $1.size }, limit.maxSize)
    let wanted = max(total / 4 * 5, leastSize)
    var unit = 1
    while wanted / unit >= 100 { unit *= 10 }
    return (wanted + unit - 1) / unit * unit
  }
}
