import FoundationEssentials
import SyncCore

/// A day as Google counts quota: from midnight to midnight in Los Angeles, so 23, 24 or 25 hours.
///
/// FoundationEssentials has no time zones, and glibc has just one for the whole process. So this
/// follows the rule that has held since 2007: summer time runs from the second Sunday of March to
/// the first Sunday of November, and the clocks change at two in the morning.
enum PacificDay {
  private static let winterLag = Duration.hours(8)
  private static let summerLag = Duration.hours(7)
  private static let day = Duration.days(1)

  static func containing(_ time: Date) -> Range<Date> {
    // The date in Los Angeles is that of UTC, or the one before.
    let utcDate = calendar.startOfDay(for: time)
    let date = time >= midnight(of: utcDate) ? utcDate : utcDate - day
    return midnight(of: date)..<midnight(of: date + day)
  }

  /// When a date, given as its start in UTC, starts in Los Angeles.
  private static func midnight(of date: Date) -> Date {
    let year = calendar.component(.year, from: date)
    guard let spring = sunday(2, ofMonth: 3, in: year),
      let autumn = sunday(1, ofMonth: 11, in: year)
    else { return date + winterLag }
    let startsInSummerTime = date > spring && date <= autumn
    return date + (startsInSummerTime ? summerLag : winterLag)
  }

  private static func sunday(_ ordinal: Int, ofMonth month: Int, in year: Int) -> Date? {
    calendar.date(
      from: DateComponents(year: year, month: month, weekday: 1, weekdayOrdinal: ordinal))
  }

  private static let calendar: Calendar = {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    return calendar
  }()
}
