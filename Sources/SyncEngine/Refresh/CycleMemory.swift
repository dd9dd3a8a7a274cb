import SyncCore
import SyncStore

/// What the jobs of one cycle find out once for them all.
struct CycleMemory {
  /// By source and URL, for the fetches that are `isShared`.
  let replies: Memo<Version>
  /// By source. It takes a look at all of a source's lists, and a cycle changes it little.
  let weights: Memo<Weights>

  @Loop init() {
    replies = Memo { $0.download?.count ?? 0 }
    weights = Memo { _ in 0 }
  }
}

/// Works a value out for the first task that wants it. The others wait, and get the same value or
/// the same failure, unless that is the cache's.
@Loop final class Memo<Value: Sendable> {
  /// Beyond this, a value is worked out each time.
  private static var mostBytes: Int { 16_000_000 }
  private static var bytesOfEntry: Int { 1000 }

  private let size: (Value) -> Int
  private let turns = KeyedSemaphore<String>()
  private var results: [String: Result<Value, any Error>] = [:]
  private var bytes = 0

  init(size: @escaping (Value) -> Int) {
    self.size = size
  }

  func value(for key: String, make: () async throws -> Value) async throws -> Value {
    if let result = results[key] { return try result.get() }
    return try await turns.withTurn(key, limit: 1) {
      if let result = results[key] { return try result.get() }
      let result = await Result(awaiting: make)
      remember(result, for: key)
      return try result.get()
    }
  }

  private func remember(_ result: Result<Value, any Error>, for key: String) {
    let newBytes = bytes + Self.bytesOfEntry + (result.success.map(size) ?? 0)
    guard !Task.isCancelled, result.failure?.kind != .cache, newBytes <= Self.mostBytes else {
      return
    }
    results[key] = result
    bytes = newBytes
  }
}
