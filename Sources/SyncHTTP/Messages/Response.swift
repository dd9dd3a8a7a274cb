import FoundationEssentials
import SyncCore

package struct Response: Sendable, Equatable {
  package var status: Int
  package var reason: String
  package var headers: Headers
  package var body: [UInt8]
  /// False for the copy of a 429 that a `Brake` has handed out.
  package var wasRequested = true

  package init(status: Int, reason: String = "", headers: Headers = Headers(), body: [UInt8] = []) {
    (self.status, self.reason, self.headers, self.body) = (status, reason, headers, body)
  }

  package var isSuccess: Bool { 200..<300 ~= status }

  /// This response as an error.
  package var failure: Failure {
    let kind: Failure.Kind =
      status >= 500 || status == 429 || status == 408 ? .unavailable : .refused
    return Failure(kind, "HTTP \(status) \(reason.shortened(to: 60))".trimmed)
  }

  /// How long the server asks to be left alone, between a second and a day.
  package func retryAfter(now: Date) -> Duration? {
    guard let value = headers["Retry-After"] else { return nil }
    // A date counts from the server's own clock, which may differ from ours.
    let serverNow = headers["Date"].flatMap(HTTPDate.lenient) ?? now
    let delay =
      CacheControl.deltaSeconds(value).map { Duration.seconds($0) }
      ?? HTTPDate.lenient(value)?.since(serverNow)
    return delay.flatMap { $0 >= .seconds(1) ? min($0, .days(1)) : nil }
  }
}
