import FoundationEssentials
import Glibc
import SyncCore

/// A day as Google counts quota: from midnight to midnight in Los Angeles, so 23, 24 or 25 hours.
package struct QuotaDay: Sendable, Equatable {
  /// glibc has one zone for the whole process. The worker shows only UTC, so it can take that zone for this.
  /// Without tzdata, as in small containers, the present rule stands in.
  private static let zoneIsSet: Void = {
    let hasZoneFile = Path.exists("/usr/share/zoneinfo/America/Los_Angeles")
    setenv(
      "TZ", hasZoneFile ? ":/usr/share/zoneinfo/America/Los_Angeles" : "PST8PDT,M3.2.0,M11.1.0", 1)
    tzset()
  }()

  package let start: Date
  package let end: Date

  /// Call this before other threads start: changing the environment is not safe beside them.
  package static func prepareZone() { zoneIsSet }

  package init(containing date: Date) {
    Self.prepareZone()
    var (seconds, parts) = (date.unixSeconds, tm())
    localtime_r(&seconds, &parts)
    func midnight(daysLater: Int32) -> Date {
      var day = tm()
      (day.tm_year, day.tm_mon, day.tm_mday, day.tm_isdst) = (
        parts.tm_year, parts.tm_mon, parts.tm_mday + daysLater, -1
      )
      return Date(unixSeconds: mktime(&day))
    }
    (start, end) = (midnight(daysLater: 0), midnight(daysLater: 1))
  }
}
