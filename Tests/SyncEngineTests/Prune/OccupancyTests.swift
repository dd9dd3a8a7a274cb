import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncStore
import Testing

@testable import SyncEngine

struct OccupancyTests {
  private let now = Date(unixSeconds: 1000)

  private func occupancy(_ sizes: [Int], maxSize: Int) -> Occupancy {
    Occupancy(
      limit: SizeLimit(maxSize),
      footprint: Footprint(usedBytes: 0, entryBytes: 0, responseBytes: 0),
      neededBytes: sizes.reduce(Footprint.emptyBytes, +),
      tenants: sizes.enumerated().map { Occupancy.Tenant(key: $0, name: "\($0)", size: $1) })
  }

  @Test(arguments: 1...200)
  func theLargestGoTheRestFitsAndTheNamedSizeBringsAllBack(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let sizes = (0..<random.int(1...30)).map { _ in random.int(1...random.int(1...9_000_000)) }
    let maxSize = random.int(400_000...30_000_000)
    let victims = occupancy(sizes, maxSize: maxSize).victims
    let kept = sizes.indices.filter { !victims.map(\.key).contains($0) }.map { sizes[$0] }
    let after = occupancy(kept, maxSize: maxSize)
    #expect(after.neededBytes <= after.limit.bytes)
    #expect(victims.allSatisfy { $0.size >= kept.max() ?? 0 })

    let leftOut = victims.map {
      ListTable.LeftOut(key: $0.key, name: $0.name, size: $0.size, retryAt: now + .days(1))
    }
    #expect(after.returning(among: leftOut, at: now).isEmpty, "none comes straight back")
    let named = try #require(ByteCount.parse(ByteCount.brief(after.sufficientSize(for: leftOut))))
    #expect(
      occupancy(kept, maxSize: named).returning(among: leftOut, at: now).count == victims.count)
  }

  @Test func aNewListDisplacesOnlyAMuchLargerOne() {
    var full = occupancy([3_000_000, 1_000_000], maxSize: 4_500_000)
    let admissions = [2_000_000, 1_400_000, 1_400_000, 600_000].map { full.admit(size: $0) }
    #expect(admissions == [false, true, true, false])
  }
}
