import Synchronization

/// Admits a limited number of tasks for each key, in order of arrival. The others are suspended.
///
/// Each request goes through this, so it is inlinable: unspecialised, it costs several times more.
@usableFromInline
package final class KeyedSemaphore<Key: Hashable & Sendable>: Sendable {
  @usableFromInline struct Queue {
    @usableFromInline var admitted = 0
    @usableFromInline var waiting: ArraySlice<Promise<Void>> = []

    @inlinable init() {}

    /// Nil if the caller is admitted at once.
    @inlinable mutating func enter(limit: Int) -> Promise<Void>? {
      guard admitted >= limit else {
        admitted += 1
        return nil
      }
      waiting.append(Promise())
      return waiting.last
    }
  }

  @usableFromInline let queues: Mutex<[Key: Queue]>

  @inlinable package init() {
    queues = Mutex([Key: Queue]())
  }

  /// Waits until fewer than `limit` tasks are running a body under this key, and then runs `body`.
  @inlinable package func withTurn<Value>(
    _ key: Key, limit: Int, _ body: () async throws -> Value
  ) async throws -> Value {
    let turn = queues.withLock { $0[key, default: Queue()].enter(limit: limit) }
    if let turn { try await turn.value() }
    defer { leave(key) }
    return try await body()
  }

  /// The place passes straight to the first waiter that has not been cancelled.
  @inlinable func leave(_ key: Key) {
    while let next = takeNextOrFreePlace(key) {
      if next.resolve(.success(())) { return }
    }
  }

  @inlinable func takeNextOrFreePlace(_ key: Key) -> Promise<Void>? {
    queues.withLock { queues in
      guard let index = queues.index(forKey: key) else { return nil }
      if let next = queues.values[index].waiting.popFirst() { return next }
      queues.values[index].admitted -= 1
      if queues.values[index].admitted == 0 { queues.remove(at: index) }
      return nil
    }
  }
}
