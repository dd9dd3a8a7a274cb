import SyncCore
import SyncFakeOrigin
import Synchronization
import Testing

struct KeyedSemaphoreTests {
  let semaphore = KeyedSemaphore<String>()

  @Test func noMoreThanTheLimitAreInsideAndEachKeyHasItsOwn() async throws {
    let inside = Mutex(["a": 0, "b": 0])
    let peaks = try await (0..<200).map { $0 % 2 == 0 ? "a" : "b" }.concurrentMap(width: 50) {
      key in
      try await semaphore.withTurn(key, limit: 3) {
        let count = inside.withLock { inside in
          inside[key, default: 0] += 1
          return inside[key, default: 0]
        }
        await Task.yield()
        inside.withLock { $0[key, default: 0] -= 1 }
        return count
      }
    }
    #expect(peaks.count == 200 && peaks.allSatisfy { $0 <= 3 })
    try await semaphore.withTurn("a", limit: 1) { try await semaphore.withTurn("b", limit: 1) {} }
  }

  @Test func aCancelledWaiterGivesUpItsPlace() async throws {
    try await semaphore.withTurn("a", limit: 1) {
      let waiter = Task { try await semaphore.withTurn("a", limit: 1) {} }
      waiter.cancel()
      await #expect(throws: CancellationError.self) { try await waiter.value }
    }
    #expect(try await semaphore.withTurn("a", limit: 1) { true })
  }
}
