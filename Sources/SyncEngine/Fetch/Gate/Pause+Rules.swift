import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

// When a URL may be asked: which pauses are earned, and whom they hold back.
extension Pause {
  /// Which pauses a request goes by. None is exempt from a time that a server has named.
  struct Regard {
    let heedsBackoff: Bool
    let heedsGone: Bool
  }

  /// For a server that has had enough, and names no time.
  private static let defaultWait = Duration.minutes(1)
  /// Misconfigured servers send a 410 too.
  private static let waitWhenGone = Duration.days(1)

  /// The pause of its host that a response calls for. A server says that it has had enough with a
  /// 429, with a 403 that names a time or a rate limit, or by counting its requests down to none.
  ///
  /// `reason` is what the response means for its own request.
  init?(
    ofHost host: @autoclosure () -> Subject, after response: Response, reason: String, at now: Date
  ) {
    let isTooMany = response.isRateLimited
    let mayNameTime = isTooMany || response.status == HTTPStatus.forbidden
    let retryAfter = mayNameTime ? response.retryAfter(now: now) : nil
    let limit = RateLimit(spentAccordingTo: response, at: now)
    let explanation = limit.map { "no request is left (\($0.header))" }
    if let explanation, let wait = limit?.timeUntilReset, wait > retryAfter ?? .zero {
      let reason = HTTPStatus.isError(response.status) ? "\(reason); \(explanation)" : explanation
      self.init(host(), askedFor: wait, reason: reason, at: now)
    } else if let retryAfter {
      self.init(host(), askedFor: retryAfter, reason: "\(reason) (Retry-After)", at: now)
    } else if isTooMany || (limit != nil && limit?.timeUntilReset == nil) {
      let end = Self.end(of: Self.defaultWait, from: now)
      self.init(host(), cause: .backoff, end: end, reason: explanation ?? reason)
    } else {
      return nil
    }
  }

  /// The pause of its URL alone that a response calls for.
  init?(
    ofURL url: Subject, after response: Response, reason: String, pausesWhenGone: Bool, at now: Date
  ) {
    // A 503 that names no time is left to the list's own backoff.
    if response.status == HTTPStatus.serviceUnavailable, let wait = response.retryAfter(now: now) {
      self.init(url, askedFor: wait, reason: "\(reason) (Retry-After)", at: now)
    } else if response.status == HTTPStatus.gone, pausesWhenGone {
      self.init(url, cause: .gone, end: Self.end(of: Self.waitWhenGone, from: now), reason: reason)
    } else {
      return nil
    }
  }

  private init(_ subject: Subject, askedFor wait: Duration, reason: String, at now: Date) {
    self.init(subject, cause: .retryAfter, end: Self.end(of: wait, from: now), reason: reason)
  }

  /// The one of some pauses that holds a request back longest, if any does.
  static func binding(among pauses: [Pause], regard: Regard, at now: Date) -> Pause? {
    pauses.filter { $0.end > now && $0.isHeeded(by: regard) }.max { $0.end < $1.end }
  }

  /// What a server has asked for is never shortened.
  func replaces(_ earlier: Pause, at now: Date) -> Bool {
    let hasEnded = earlier.end <= now
    return hasEnded || earlier.cause == .backoff || (cause != .backoff && end > earlier.end)
  }

  /// What a request fails with while this lasts.
  var failure: Failure {
    let remark =
      switch cause {
      case .retryAfter: ", as the server asked"
      case .backoff: ""
      case .gone: ", unless it is refreshed by hand"
      }
    return Failure(.paused(until: end), "\(reason); paused until \(end.timestamp)\(remark)")
  }

  private func isHeeded(by regard: Regard) -> Bool {
    switch cause {
    case .retryAfter: true
    case .backoff: regard.heedsBackoff
    case .gone: regard.heedsGone
    }
  }

  /// A stored time is cut to a second, which must not end the pause early.
  private static func end(of wait: Duration, from now: Date) -> Date {
    Date(timeIntervalSince1970: (now + wait).timeIntervalSince1970.rounded(.up))
  }
}
