import FoundationEssentials
import Glibc

/// The time of day, passed in so that tests can move it.
package struct WallClock: Sendable {
  package static let system = WallClock { Date() }
  private let read: @Sendable () -> Date

  package init(_ read: @escaping @Sendable () -> Date) { self.read = read }

  package var now: Date { read() }
}

extension Date {
  package init(unixSeconds: Int) { self.init(timeIntervalSince1970: Double(unixSeconds)) }

  package var unixSeconds: Int { Int(clamping: timeIntervalSince1970.rounded(.down)) }

  /// As in `2026-03-08T10:00:00Z`.
  package var timestamp: String { formatted(utc: "%Y-%m-%dT%H:%M:%SZ") }

  /// Formats by `strftime`.
  package func formatted(utc format: String) -> String {
    var (seconds, parts) = (unixSeconds, tm())
    gmtime_r(&seconds, &parts)
    return String(unsafeUninitializedCapacity: 64) { buffer in
      buffer.withMemoryRebound(to: CChar.self) {
        $0.baseAddress.map { strftime($0, 64, format, &parts) } ?? 0
      }
    }
  }

  package func since(_ earlier: Date) -> Duration {
    .seconds(min(max(timeIntervalSince(earlier), -1e12), 1e12))
  }

  package static func + (date: Date, duration: Duration) -> Date {
    date.addingTimeInterval(duration.seconds)
  }
  package static func - (date: Date, duration: Duration) -> Date {
    date.addingTimeInterval(-duration.seconds)
  }
}

extension Duration {
  package static func minutes(_ count: Int) -> Duration { .seconds(count * 60) }
  package static func hours(_ count: Int) -> Duration { .seconds(count * 3600) }
  package static func days(_ count: Int) -> Duration { .seconds(count * 86400) }

  package var seconds: Double {
    let (whole, fraction) = components
    return Double(whole) + Double(fraction) / 1e18
  }

  package var wholeSeconds: Int { Int(components.seconds) }
}

extension Int {
  /// Truncates, and never traps: NaN is zero, and the result stays far enough from the limits to be added to.
  package init(clamping value: Double) {
    self = value.isNaN ? 0 : Int(Swift.min(Swift.max(value, -1e18), 1e18))
  }
}
