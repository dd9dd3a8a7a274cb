import Dispatch

/// A Dispatch timer that fires once, unless it is released first.
package final class Alarm: @unchecked Sendable {
  private static let queue = DispatchQueue(label: "syncworker.alarm")
  private static let longestDelay = Duration.days(365)

  private let timer: any DispatchSourceTimer

  /// The delay is counted on the monotonic clock, which stands still during suspend.
  package init(after delay: Duration, _ fire: @escaping @Sendable () -> Void) {
    let boundedDelay = min(max(delay, .zero), Self.longestDelay)
    timer = DispatchSource.makeTimerSource(queue: Self.queue)
    timer.schedule(deadline: .now() + boundedDelay.seconds)
    timer.setEventHandler(handler: fire)
    timer.resume()
  }

  deinit { timer.cancel() }

  /// Like `Task.sleep`, but without the global thread pool; see `WorkQueue`.
  package static func sleep(for delay: Duration) async throws {
    let promise = Promise<Void>()
    let alarm = Alarm(after: delay) { promise.resolve(.success(())) }
    defer { withExtendedLifetime(alarm) {} }
    try await promise.value()
  }

  package static func sleepEvenIfCancelled(for delay: Duration) async {
    await withCheckedContinuation { continuation in
      queue.asyncAfter(deadline: .now() + delay.seconds) { continuation.resume() }
    }
  }
}
