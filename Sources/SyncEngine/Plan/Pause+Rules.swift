import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

// When a URL may be asked: which pauses are earned, and whom they hold back.
extension Pause {
  /// Which pauses a request goes by. None is exempt from a server's own `Retry-After`.
  struct Regard {
    let heedsBackoff: Bool
    let heedsGone: Bool
  }

  /// For a 429 that names no time.
  private static let defaultWait = Duration.minutes(1)
  private static let firstImageWait = Duration.minutes(5)
  private static let longestImageWait = Duration.days(1)

  /// The pause that a response calls for: a 429 pauses its host, and a 503 or a 410 only its URL.
  init?(after response: Response, host: Subject, url: Subject, stopsWhenGone: Bool, at now: Date) {
    let reason = response.failure.description
    switch (response.status, response.retryAfter(now: now)) {
    case (HTTPStatus.tooManyRequests, let wait?):
      self.init(host, cause: .retryAfter, end: Self.end(of: wait, from: now), reason: reason)
    case (HTTPStatus.tooManyRequests, nil):
      self.init(
        host, cause: .backoff, end: Self.end(of: Self.defaultWait, from: now), reason: reason)
    // A 503 that names no time is left to the list's own backoff.
    case (HTTPStatus.serviceUnavailable, let wait?):
      self.init(url, cause: .retryAfter, end: Self.end(of: wait, from: now), reason: reason)
    case (HTTPStatus.gone, _) where stopsWhenGone:
      self.init(url, cause: .gone, end: .never, reason: reason)
    default:
      return nil
    }
  }

  /// An image has no due time of its own, so its backoff is a pause.
  init(afterImage failure: Failure, url: Subject, failures: Int, every: Duration, at now: Date) {
    let wait = Schedule.doubled(min(every, Self.firstImageWait), times: failures)
    let end = now + min(wait, Self.longestImageWait)
    self.init(url, cause: .backoff, end: .at(end), reason: failure.description)
  }

  /// The one of some pauses that holds a request back longest, if any does.
  static func binding(among pauses: [Pause], regard: Regard, at now: Date) -> Pause? {
    pauses.filter { $0.end > .at(now) && $0.isHeeded(by: regard) }.max { $0.end < $1.end }
  }

  /// What a server has asked for is never shortened.
  func replaces(_ earlier: Pause, at now: Date) -> Bool {
    let hasEnded = earlier.end <= .at(now)
    return hasEnded || earlier.cause == .backoff || (cause != .backoff && end > earlier.end)
  }

  /// What a request fails with while this lasts.
  var failure: Failure {
    let time = end.date?.timestamp ?? ""
    let outlook =
      switch cause {
      case .retryAfter: "paused until \(time), as the server asked (Retry-After)"
      case .backoff: "paused until \(time)"
      case .gone: "stopped: remove it from the config, or `syncworker clear` it to try again"
      }
    return Failure(.paused(until: end), "\(reason); \(outlook)")
  }

  private func isHeeded(by regard: Regard) -> Bool {
    switch cause {
    case .retryAfter: true
    case .backoff: regard.heedsBackoff
    case .gone: regard.heedsGone
    }
  }

  /// A stored time is cut to a second, which must not end the pause early.
  private static func end(of wait: Duration, from now: Date) -> Deadline {
    .at(Date(timeIntervalSince1970: (now + wait).timeIntervalSince1970.rounded(.up)))
  }
}
