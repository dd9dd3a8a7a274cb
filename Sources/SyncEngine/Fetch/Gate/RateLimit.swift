import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources

/// What a response says once its server has no request left for us.
package struct RateLimit: Equatable {
  /// One of the limits that a server counts, as it is written.
  private struct Count {
    let header: String
    let remaining: String?
    let reset: String?
  }

  private static let headerNames = ["X-RateLimit-", "RateLimit-", "X-Rate-Limit-"].map { prefix in
    (remaining: prefix + "Remaining", reset: prefix + "Reset")
  }
  private static let combinedHeader = "RateLimit"
  private static let initials = (headerNames.map(\.remaining) + [combinedHeader]).map {
    $0.utf8.first?.lowercased
  }
  /// In 2001. A smaller number is the seconds that are left.
  private static let smallestUnixTime = 1e9

  /// The one that says so.
  package let header: String
  /// Up to a day, and zero if it has passed. Nil if the server names none.
  package let timeUntilReset: Duration?

  /// Nil if requests are left, or the response does not say.
  package init?(spentAccordingTo response: Response, at now: Date) {
    guard response.headers.fields.contains(where: Self.mayCount) else { return nil }
    let counts = Self.pairs(in: response.headers) + Self.combined(in: response.headers)
    // Some write `0.0`.
    let spent = counts.filter { $0.remaining.flatMap(Double.init) == 0 }
    guard let first = spent.first else { return nil }
    let waits = spent.compactMap(\.reset).compactMap { Self.time(until: $0, in: response, at: now) }
    header = first.header
    timeUntilReset = waits.max().map { min(max($0, .zero), Response.longestWait) }
  }

  /// Each response comes this way, and few have such a header.
  private static func mayCount(_ field: Headers.Field) -> Bool {
    initials.contains(field.name.utf8.first?.lowercased)
  }

  /// A server with several limits lists them, in the same order in both headers.
  private static func pairs(in headers: Headers) -> [Count] {
    headerNames.flatMap { names -> [Count] in
      let counts = headers.list(names.remaining)
      guard !counts.isEmpty else { return [] }
      // A single one may be a date, with a comma in it.
      let listed = counts.count > 1 ? headers.list(names.reset) : [headers[names.reset] ?? ""]
      var resets = ArraySlice(listed)
      return counts.map { Count(header: names.remaining, remaining: $0, reset: resets.popFirst()) }
    }
  }

  /// The IETF's drafts have two forms: `"day";r=0;t=50, "hour";r=9`, and before that
  /// `limit=100, remaining=0, reset=50`.
  private static func combined(in headers: Headers) -> [Count] {
    let members = headers.list(combinedHeader)
    guard !members.isEmpty else { return [] }
    func count(_ remaining: String, _ reset: String, among parameters: [String]) -> Count {
      let pairs = parameters.map { $0.asciiLowercased.cut(at: "=") }
      func value(_ name: String) -> String? {
        pairs.last { $0.head.trimmed == name }?.tail?.trimmed
      }
      return Count(header: combinedHeader, remaining: value(remaining), reset: value(reset))
    }
    return members.map { count("r", "t", among: $0.parts(";")) }
      + [count("remaining", "reset", among: members.flatMap { $0.parts(";") })]
  }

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
