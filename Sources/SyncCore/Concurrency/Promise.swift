/// A result that one task waits for and any thread delivers. Cancelling the task ends the wait at once.
package final class Promise<Value: Sendable>: Sendable {
  private struct State {
    var result: Result<Value, any Error>?
    var waiter: UnsafeContinuation<Value, any Error>?
  }

  private let state = Locked(State())

  package init() {}

  package var isResolved: Bool { state.withLock { $0.result != nil } }

  /// Delivers the result, and returns false if another result or a cancellation came first.
  @discardableResult
  package func resolve(_ result: Result<Value, any Error>) -> Bool {
    var waiter: UnsafeContinuation<Value, any Error>?
    let isFirst = state.withLock { state in
      guard state.result == nil else { return false }
      state.result = result
      swap(&waiter, &state.waiter)
      return true
    }
    waiter?.resume(with: result)
    return isFirst
  }

  package func value() async throws -> Value {
    try await withTaskCancellationHandler {
      try await withUnsafeThrowingContinuation { continuation in
        let result = state.withLock { state in
          if state.result == nil { state.waiter = continuation }
          return state.result
        }
        if let result { continuation.resume(with: result) }
      }
    } onCancel: {
      resolve(.failure(CancellationError()))
    }
  }
}
