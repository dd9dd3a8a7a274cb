import Dispatch
import FoundationEssentials
import SyncCore

/// Runs decoders off the loop, as many at a time as there are cores. The rest wait their turn.
@Loop final class DecoderPool {
  /// Even on one core, a large document must not keep all small ones waiting.
  private static let leastWidth = 2

  private let width: Int
  private let turns = KeyedSemaphore<Bool>()
  /// Serial queues, since Dispatch's concurrent ones would keep an idle daemon awake.
  private var idleQueues: [DispatchQueue] = []

  init(cores: Int = ProcessInfo.processInfo.activeProcessorCount) {
    width = max(cores, Self.leastWidth)
  }

  /// A decoder cannot be interrupted, so one that has begun keeps its place until it ends.
  func run<Value: Sendable>(_ decode: @escaping @Sendable () throws -> Value) async throws -> Value
  {
    try await turns.withTurn(true, limit: width) {
      let queue = idleQueues.popLast() ?? DispatchQueue(label: "syncworker.decode")
      defer { idleQueues.append(queue) }
      return try await withCheckedThrowingContinuation { continuation in
        queue.async { continuation.resume(with: Result(catching: decode)) }
      }
    }
  }
}
