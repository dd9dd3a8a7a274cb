import SyncCore

/// The thread on which the engine's own state lives. Nothing on it sleeps or waits for a lock: the
/// network, the decoders and the store each have threads of their own.
@globalActor package actor Loop {
  package static let shared = Loop()
  private static let queue = WorkQueue(name: "loop")

  package nonisolated var unownedExecutor: UnownedSerialExecutor {
    Self.queue.asUnownedSerialExecutor()
  }

  /// Starts a task whose children stay on this thread too.
  @discardableResult
  package static func start<Value: Sendable>(
    _ body: @escaping @Loop () async -> Value
  ) -> Task<Value, Never> {
    Task(executorPreference: queue, operation: body)
  }

  /// Blocks the calling thread, a command's main thread, until `body` has run.
  package static func wait<Value: Sendable>(
    for body: @escaping @Loop () async throws -> Value
  ) throws -> Value {
    try queue.wait { try await body() }
  }
}
