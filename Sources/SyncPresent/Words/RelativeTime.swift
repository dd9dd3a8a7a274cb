import FoundationEssentials
import SyncCore

/// Times as people say them, all seen from one moment.
package struct RelativeTime {
  private static let oldestAge = Duration.days(30)
  private static let clockTolerance = Duration.minutes(1)

  package let now = Date()

  package init() {}

  /// As in `3 min ago`. What is long past, or still to come, shows as its date.
  package func ago(_ date: Date) -> String {
    let age = now.since(date)
    let isRecent = age < Self.oldestAge && date.since(now) < Self.clockTolerance
    guard isRecent else { return date.formatted(utc: "%Y-%m-%d") }
    return rough(age) + " ago"
  }

  /// As in `in 3 min`.
  package func until(_ date: Date) -> String {
    "in " + rough(date.since(now))
  }

  private func rough(_ duration: Duration) -> String {
    let seconds = max(0, duration.wholeSeconds)
    let minutes = seconds / 60
    let hours = minutes / 60
    let days = hours / 24
    if days > 0 { return days.counting("day") }
    if hours > 0 { return "\(hours) h" }
    if minutes > 0 { return "\(minutes) min" }
    return "\(seconds) s"
  }
}
