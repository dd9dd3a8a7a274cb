import SyncCache
import SyncFakeOrigin
import SyncPresent
import Testing

struct ListTrackerTests {
  /// One list changes, expires, comes back and is rebuilt at random.
  @Test(arguments: 1...30) func eachChangeIsToldOnceAgainstTheLastThatWasTold(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var tracker = ListTracker()
    let length = 20
    var (instance, revision, enteredCount, untoldCount) = (0, 0, 0, 0)
    var isReadable = false
    for round in 1...60 {
      let before = (instance, revision, isReadable)
      switch random.int(1...5) {
      case 1: isReadable.toggle()
      case 2: (instance, revision, enteredCount, untoldCount) = (instance + 1, 1, length, length)
      case 3, 4:
        let count = random.int(0...5)
        revision += 1
        enteredCount += count
        untoldCount += count
      default: break
      }
      let list = ListOutline(
        name: "a", identity: String(instance), revision: revision, isReadable: isReadable,
        entryCount: isReadable ? length : 0, enteredCount: enteredCount)

      let isTold = round == 1 || (isReadable && before != (instance, revision, isReadable))
      let count = round == 1 ? list.entryCount : min(length, untoldCount)
      #expect(
        tracker.update(with: [list]) == (isTold ? [ListNews(list, newEntryCount: count)] : []))
      #expect(tracker.states == [ListNews(list, newEntryCount: 0)])
      if isTold { untoldCount = 0 }
    }
  }
}
