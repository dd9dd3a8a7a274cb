import FoundationEssentials
import Glibc
import SyncCore

/// Dates as feeds and APIs spell them. One with no zone is UTC, and one that is ambiguous or
/// implausible is unknown.
package enum LooseDate {
  private static let lengthLimit = 100
  /// From the year 1653 to the year 5138.
  private static let plausibleSeconds = -10_000_000_000..<100_000_000_000
  /// In 1973.
  private static let smallestUnixTime = 1e8
  /// Unix time is in milliseconds if seconds would lie past the year 5000.
  private static let smallestMilliseconds = 1e11

  package static func parse(_ text: String) -> Date? {
    guard text.utf8.count <= lengthLimit else { return nil }
    let withoutComment = text.trimmed.uppercased().cut(at: "(").head
    guard let seconds = unixSeconds(in: withoutComment), isPlausible(seconds) else { return nil }
    return Date(unixSeconds: seconds)
  }

  static func parse(_ json: JSON) -> Date? { json.scalarText.flatMap(parse) }

  /// Programs write the year 1 or the start of 1970 when they have no date.
  private static func isPlausible(_ seconds: Int) -> Bool {
    seconds != 0 && plausibleSeconds.contains(seconds)
  }

  private static func unixSeconds(in text: String) -> Int? {
    if let seconds = unixSeconds(inCompactDate: text) { return seconds }
    if let number = Double(text) { return unixSeconds(inUnixTime: number) }
    return unixSeconds(inNumericDate: text) ?? WordedDate(text).unixSeconds
  }

  /// Reads `20010909` or `20010909014640`.
  private static func unixSeconds(inCompactDate text: String) -> Int? {
    let hasCompactLength = text.utf8.count == 8 || text.utf8.count == 14
    guard hasCompactLength, text.utf8.allSatisfy(\.isDigit) else { return nil }
    guard let scan = DateScan(text, formats: "%Y%m%d%H%M%S", "%Y%m%d") else { return nil }
    return scan.rest.isEmpty ? scan.unixSeconds : nil
  }

  private static func unixSeconds(inUnixTime number: Double) -> Int? {
    if number < smallestUnixTime { return nil }
    let seconds = number >= smallestMilliseconds ? number / 1000 : number
    return Int(clamping: seconds)
  }

  /// Reads ISO 8601 and its neighbours.
  private static func unixSeconds(inNumericDate text: String) -> Int? {
    let fromFirstDigit = String(utf8: text.utf8.drop { !$0.isDigit })
    guard let day = numericDay(in: fromFirstDigit) else { return nil }
    let time = day.rest.after(prefix: "T") ?? day.rest
    let timeWords = time.replacing(",", with: ".").words
    return day.unixSeconds + LooseTime.secondsAfterMidnight(timeWords)
  }

  private static func numericDay(in text: String) -> DateScan? {
    let startsWithYear = text.utf8.prefix(while: \.isDigit).count >= 4
    if startsWithYear {
      return DateScan(text, formats: "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%dT")
    }
    return DateScan(text, formats: "%d.%m.%Y") ?? unambiguousSlashDay(in: text)
  }

  /// With the year last, a slash date counts only if it can be read in just one way.
  private static func unambiguousSlashDay(in text: String) -> DateScan? {
    let dayFirst = DateScan(text, formats: "%d/%m/%Y")
    let monthFirst = DateScan(text, formats: "%m/%d/%Y")
    if let dayFirst, let monthFirst, dayFirst.fields.tm_mon != monthFirst.fields.tm_mon {
      return nil
    }
    return dayFirst ?? monthFirst
  }
}
