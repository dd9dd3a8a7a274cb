import FoundationEssentials
import SyncCore

package struct Response: Sendable, Equatable {
  /// No server is left alone for longer than this, whatever it asks for.
  package static let longestWait = Duration.days(1)
  private static let longestShownReason = 60
  /// An error's own message is within so many bytes of its body.
  private static let messageLength = 2000

  package var status: Int
  package var reason: String
  package var headers: Headers
  package var body: [UInt8]

  package init(status: Int, reason: String = "", headers: Headers = Headers(), body: [UInt8] = []) {
    self.status = status
    self.reason = reason
    self.headers = headers
    self.body = body
  }

  package var isSuccess: Bool { HTTPStatus.isSuccess(status) }

  /// A 429, or a 403 that names a rate limit, as GitHub's and Google's do.
  package var isRateLimited: Bool {
    guard status == HTTPStatus.forbidden else { return status == HTTPStatus.tooManyRequests }
    // It starts a word, or a part of a name such as `userRateLimitExceeded`.
    let words =
      #/
      (?: ^ | [^A-Za-z] | (?=R[a-z]) )
      (?i: rate [\ _-]? limit | too [\ _]? many [\ _]? requests | abuse [\ ] detection )
      /#
    return String(utf8: body.prefix(Self.messageLength)).contains(words)
  }

  /// This response as an error.
  package var failure: Failure {
    let shownReason = reason.shortened(to: Self.longestShownReason)
    let description = "HTTP \(status) \(shownReason)".trimmed
    return Failure(isPassingTrouble ? .unavailable : .refused, description)
  }

  /// How long the server asks to be left alone, between a second and a day.
  package func retryAfter(now: Date) -> Duration? {
    guard let delay = requestedDelay(now: now), delay >= .seconds(1) else { return nil }
    return min(delay, Self.longestWait)
  }

  /// A date counts from the server's own clock, which may differ from ours.
  package func time(until date: Date, now: Date) -> Duration {
    date.since(headers["Date"].flatMap(HTTPDate.lenient) ?? now)
  }

  private var isPassingTrouble: Bool {
    HTTPStatus.isServerError(status) || status == HTTPStatus.requestTimeout || isRateLimited
  }

  private func requestedDelay(now: Date) -> Duration? {
    guard let value = headers["Retry-After"] else { return nil }
    if let seconds = CacheControl.deltaSeconds(value) { return .seconds(seconds) }
    return HTTPDate.lenient(value).map { time(until: $0, now: now) }
  }
}
