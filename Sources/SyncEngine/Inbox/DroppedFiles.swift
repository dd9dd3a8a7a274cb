import FoundationEssentials
import SyncCore

/// Counts what is dropped from the inbox, so that a flood makes only one line a minute in the log.
struct DroppedFiles {
  /// The raw values are words for the log.
  enum Cause: String, CaseIterable {
    case unknownName = "for unknown lists or sources"
    case overRate = "over the rate limit"
    case unreadable
  }

  private static let timeBetweenComplaints = Duration.minutes(1)

  private var counts: [Cause: Int] = [:]
  private var quietTime: Range<Date>?

  mutating func add(_ count: Int, _ cause: Cause) {
    if count > 0 { counts[cause, default: 0] += count }
  }

  /// Nil if nothing was dropped, or it is too soon.
  mutating func takeComplaint(at now: Date) -> String? {
    guard !counts.isEmpty, quietTime?.contains(now) != true else { return nil }
    let parts = Cause.allCases.compactMap { cause in
      counts[cause].map { "\($0) \(cause.rawValue)" }
    }
    counts = [:]
    quietTime = now..<now + Self.timeBetweenComplaints
    return "dropped files from the inbox: \(parts.joined(separator: ", "))"
  }
}
