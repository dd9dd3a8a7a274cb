import SyncCore
import Synchronization

/// Gives up on an origin that has stopped answering, or each of its items would wait out its timeout.
final class Silence: Sendable {
  private static let mostUnanswered = 30

  /// By origin: how many requests have failed since its last answer, and why the last one has.
  private let runs = Mutex([String: (count: Int, failure: Failure)]())

  /// Calls `ask`, unless that origin has been given up.
  func asking<Value>(_ origin: String, _ ask: () async throws -> Value) async throws -> Value {
    if let run = runs.withLock({ $0[origin] }), run.count >= Self.mostUnanswered {
      throw run.failure
    }
    do {
      let value = try await ask()
      noteAnswer(from: origin)
      return value
    } catch let failure as Failure where failure.isTransient {
      runs.withLock { $0[origin] = (($0[origin]?.count ?? 0) + 1, failure) }
      throw failure
    }
  }

  /// An error's status is an answer too.
  func noteAnswer(from origin: String) {
    runs.withLock { $0[origin] = nil }
  }
}
