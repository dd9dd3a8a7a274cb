import Synchronization

/// Admits a limited number of tasks for each key, in order of arrival. The others are suspended.
package final class KeyedSemaphore<Key: Hashable & Sendable>: Sendable {
  private struct Queue {
    var admitted = 0
    var waiting: ArraySlice<Promise<Void>> = []
  }

  private let queues = Mutex([Key: Queue]())

  package init() {}

  /// Waits until fewer than `limit` tasks are running a body under this key, and then runs `body`.
  package func withTurn<Value>(
    _ key: Key, limit: Int, _ body: () async throws -> Value
  ) async throws -> Value {
    try await enter(key, limit: limit)?.value()
    defer { leave(key) }
    return try await body()
  }

  /// Nil if the caller is admitted at once.
  private func enter(_ key: Key, limit: Int) -> Promise<Void>? {
    queues.withLock { queues in
      guard queues[key, default: Queue()].admitted >= limit else {
        queues[key, default: Queue()].admitted += 1
        return nil
      }
      let turn = Promise<Void>()
      queues[key]?.waiting.append(turn)
      return turn
    }
  }

  /// The place passes straight to the first waiter that has not been cancelled.
  private func leave(_ key: Key) {
    while let next = takeNextOrFreePlace(key) {
      if next.resolve(.success(())) { return }
    }
  }

  private func takeNextOrFreePlace(_ key: Key) -> Promise<Void>? {
    queues.withLock { queues in
      if let next = queues[key]?.waiting.popFirst() { return next }
      queues[key]?.admitted -= 1
      if queues[key]?.admitted == 0 { queues[key] = nil }
      return nil
    }
  }
}
