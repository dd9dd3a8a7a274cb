import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources

/// What a response says once its server has no request left for us.
package struct RateLimit: Equatable {
  private static let headerNames = ["X-RateLimit-", "RateLimit-", "X-Rate-Limit-"].map { prefix in
    (remaining: prefix + "Remaining", reset: prefix + "Reset")
  }
  /// In 2001. A smaller number is the seconds that are left.
  private static let smallestUnixTime = 1e9

  /// The one that says so.
  package let header: String
  /// Up to a day, and zero if it has passed. Nil if the server names none.
  package let timeUntilReset: Duration?

  /// Nil if requests are left, or the response does not say.
  package init?(spentAccordingTo response: Response, at now: Date) {
    for names in Self.headerNames {
      // A server with several limits lists them, in the same order in both headers.
      let counts = response.headers.list(names.remaining)
      guard counts.contains(where: Self.isZero) else { continue }
      let resets =
        counts.count > 1
        ? response.headers.list(names.reset) : [response.headers[names.reset] ?? ""]
      let waits = zip(counts, resets).compactMap { count, reset in
        Self.isZero(count) ? Self.time(until: reset, in: response, at: now) : nil
      }
      header = names.remaining
      timeUntilReset = waits.max().map { min(max($0, .zero), Response.longestWait) }
      return
    }
    return nil
  }

  /// Reddit writes `0.0`.
  private static func isZero(_ count: String) -> Bool { Double(count) == 0 }

  private static func time(until reset: String, in response: Response, at now: Date) -> Duration? {
    if let seconds = Double(reset), (0..<smallestUnixTime).contains(seconds) {
      return .seconds(seconds)
    }
    guard let date = LooseDate.parse(reset) else { return nil }
    // A date has lost any fraction of a second.
    let lostTime: Duration = reset.contains(".") ? .seconds(1) : .zero
    return response.time(until: date + lostTime, now: now)
  }
}
