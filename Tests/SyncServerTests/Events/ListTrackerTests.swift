import SyncCache
import SyncFakeOrigin
import SyncPresent
import Testing

@testable import SyncServer

struct ListTrackerTests {
  /// One list changes, expires, comes back and is rebuilt at random.
  @Test(arguments: 1...30) func eachChangeIsToldOnceAgainstTheLastThatWasTold(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var tracker = ListTracker()
    var ids: Set<Int> = []
    var toldIDs: Set<Int> = []
    var instance = 0
    var revision = 0
    var isReadable = false
    var previous: ListOutline.Version?
    for _ in 1...60 {
      switch random.int(1...5) {
      case 1: isReadable.toggle()
      case 2:
        instance += 1
        revision = 1
      case 3, 4:
        ids = Set((1...5).map { _ in random.int(1...9) })
        revision += 1
      default: break
      }
      let version = ListOutline.Version(
        fileInstance: String(instance), revision: revision, isReadable: isReadable)
      var outline = ListOutline(name: "a", version: version)
      if isReadable, tracker.versions["a"] != version {
        outline.keys = ids.map { EntryKey(source: "s", id: String($0)) }
      }

      let isTold = previous == nil || (isReadable && version != previous)
      let count = isReadable ? ids.subtracting(toldIDs).count : 0
      let expected = ListNews(list: "a", revision: revision, newEntryCount: count)
      #expect(tracker.update(with: [outline]) == (isTold ? [expected] : []))
      #expect(tracker.states == [ListNews(list: "a", revision: revision, newEntryCount: 0)])
      if isReadable { toldIDs = ids }
      previous = version
    }
  }
}
