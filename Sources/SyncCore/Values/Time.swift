import FoundationEssentials
import Glibc

extension Date {
  package init(unixSeconds: Int) {
    self.init(timeIntervalSince1970: Double(unixSeconds))
  }

  package var unixSeconds: Int { Int(clamping: timeIntervalSince1970.rounded(.down)) }

  /// As in `2026-03-08T10:00:00Z`.
  package var timestamp: String { Date(unixSeconds: unixSeconds).formatted(.iso8601) }

  /// Formats by `strftime`, since FoundationEssentials takes no patterns.
  package func formatted(utc format: String) -> String {
    var seconds = unixSeconds
    var fields = tm()
    gmtime_r(&seconds, &fields)

    var text = [UInt8](repeating: 0, count: 64)
    let length = strftime(&text, text.count, format, &fields)
    return String(utf8: text.prefix(length))
  }

  package func since(_ earlier: Date) -> Duration {
    // A date from a file can be further away than a `Duration` can hold.
    let longest = 1e12
    let interval = timeIntervalSince(earlier)
    return .seconds(min(max(interval, -longest), longest))
  }

  package static func + (date: Date, duration: Duration) -> Date {
    date.addingTimeInterval(duration.seconds)
  }

  package static func - (date: Date, duration: Duration) -> Date {
    date.addingTimeInterval(-duration.seconds)
  }
}

extension Duration {
  static let secondsPerMinute = 60
  static let secondsPerHour = 3600
  static let secondsPerDay = 86400
  private static let attosecondsPerSecond = 1e18

  package static func minutes(_ count: Int) -> Duration { .seconds(count * secondsPerMinute) }
  package static func hours(_ count: Int) -> Duration { .seconds(count * secondsPerHour) }
  package static func days(_ count: Int) -> Duration { .seconds(count * secondsPerDay) }

  package var seconds: Double {
    let parts = components
    return Double(parts.seconds) + Double(parts.attoseconds) / Self.attosecondsPerSecond
  }

  package var wholeSeconds: Int { Int(components.seconds) }
}
