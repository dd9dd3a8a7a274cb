import Synchronization

/// A result that one task waits for and any thread delivers. Cancelling the task ends the wait at
/// once.
///
/// Each request goes through this, so it is inlinable: unspecialised, it costs several times more.
@usableFromInline
package final class Promise<Value: Sendable>: Sendable {
  @usableFromInline struct State {
    @usableFromInline var isResolved = false
    /// The result, until the waiter has come for it.
    @usableFromInline var result: Result<Value, any Error>?
    @usableFromInline var waiter: UnsafeContinuation<Value, any Error>?

    @inlinable init() {}
  }

  @usableFromInline let state: Mutex<State>

  @inlinable package init() {
    state = Mutex(State())
  }

  @inlinable package var isResolved: Bool { state.withLock { $0.isResolved } }

  /// Delivers the result, and returns false if another result or a cancellation came first.
  @discardableResult
  @inlinable package func resolve(_ result: Result<Value, any Error>) -> Bool {
    var waiter: UnsafeContinuation<Value, any Error>?
    let isFirst = state.withLock { state in
      guard !state.isResolved else { return false }
      state.isResolved = true
      waiter = state.waiter.take()
      if waiter == nil { state.result = result }
      return true
    }
    waiter?.resume(with: result)
    return isFirst
  }

  @inlinable package func value() async throws -> Value {
    try await withTaskCancellationHandler {
      try await withUnsafeThrowingContinuation { continuation in
        let result = state.withLock { state in
          if !state.isResolved { state.waiter = continuation }
          return state.result.take()
        }
        if let result { continuation.resume(with: result) }
      }
    } onCancel: {
      resolve(.failure(CancellationError()))
    }
  }
}
