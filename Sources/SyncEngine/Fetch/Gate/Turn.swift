import FoundationEssentials
import SyncCore
import SyncStore

/// When a host whose requests are spaced may be asked next.
struct Turn: Sendable, Hashable {
  /// A last turn that lies further ahead was taken before the clock went back, and says nothing.
  private static let toleratedClockError = Duration.seconds(30)

  let rule: HostRules.Rule
  /// It may have passed.
  let time: Date
  /// Set if it ends after the interval.
  private let pause: Pause?

  /// A pause of the host moves the turn, so that those who wait do not fail by it.
  init(under rule: HostRules.Rule, after last: Date?, pause: Pause? = nil, at now: Date) {
    self.rule = rule
    let believed = last.flatMap { $0 <= now + Self.toleratedClockError ? $0 : nil }
    let endOfInterval = believed.map { $0 + rule.interval } ?? .distantPast
    if let pause, pause.end > endOfInterval {
      time = pause.end
      self.pause = pause
    } else {
      time = endOfInterval
      self.pause = nil
    }
  }

  /// Whether someone who has been waiting since `start` gets it. One that has come is always taken.
  func isWorthWaitingFor(since start: Date, timeout: Duration, at now: Date) -> Bool {
    time <= max(now, start + timeout)
  }

  /// What a request fails with that does not wait for it.
  var failure: Failure {
    if let pause { return pause.failure }
    return Failure(
      .paused(until: time),
      """
      put off until \(time.timestamp) or later, since no turn at \(rule.name) (hosts) comes \
      within its timeout
      """)
  }
}
