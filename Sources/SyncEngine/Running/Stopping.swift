import Dispatch
import Glibc

/// Lets a request that spends a refresh token come to its end before a signal ends the process. A
/// stop in the middle of anything else loses nothing.
package enum Stopping {
  private static let longestDelay = DispatchTimeInterval.seconds(10)
  private static let delays = DispatchGroup()

  @Loop static func delayed<Value>(during body: () async throws -> Value) async rethrows -> Value {
    delays.enter()
    defer { delays.leave() }
    return try await body()
  }

  /// Blocks.
  static func waitForDelays() {
    _ = delays.wait(timeout: .now() + longestDelay)
  }

  /// While the result is kept, the usual signals still end the process, but only after the delays
  /// and `cleanUp`. One that is ignored, as under `nohup`, stays so.
  package static func watchSignals(cleanUp: @escaping @Sendable () -> Void = {})
    -> [any DispatchSourceSignal]
  {
    let heeded = [SIGINT, SIGTERM, SIGHUP].filter { signal($0, SIG_IGN) == nil }
    return signalSources(for: heeded) { number in
      waitForDelays()
      cleanUp()
      signal(number, SIG_DFL)
      kill(getpid(), number)
    }
  }
}
