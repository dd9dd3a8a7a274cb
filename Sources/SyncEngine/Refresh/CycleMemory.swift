import SyncCore
import SyncStore

/// What the jobs of one cycle find out once for them all.
struct CycleMemory {
  /// By source and URL, for the fetches that are `isShared`.
  let replies: Memo<Version>
  /// By source. It takes a look at all of a source's lists, and a cycle changes it little.
  let weights: Memo<Weights>

  @Loop init() {
    replies = Memo()
    weights = Memo()
  }
}

/// Works a value out for the first task that wants it. The others wait, and get the same value or
/// the same failure.
@Loop final class Memo<Value: Sendable> {
  /// Bounds its memory. Further values are worked out each time.
  private static var mostValues: Int { 10_000 }

  private var results: [String: Result<Value, any Error>] = [:]
  private let turns = KeyedSemaphore<String>()

  func value(for key: String, make: () async throws -> Value) async throws -> Value {
    if let result = results[key] { return try result.get() }
    return try await turns.withTurn(key, limit: 1) {
      if let result = results[key] { return try result.get() }
      let result = await Result(awaiting: make)
      if !Task.isCancelled, results.count < Self.mostValues { results[key] = result }
      return try result.get()
    }
  }
}
