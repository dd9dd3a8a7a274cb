import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCore
import SyncHTTP

/// Dates as feeds and APIs spell them. One with no zone is UTC, and one that is ambiguous or implausible is unknown.
package enum LooseDate {
  private static let months = [
    "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC",
  ]
  /// Zones that libcurl does not know, in minutes east of UTC.
  private static let zones = [
    "AEST": 600, "AEDT": 660, "ACST": 570, "AWST": 480, "KST": 540, "MSK": 180, "HKT": 480,
    "SGT": 480, "EEST": 180,
    "WEST": 60,
  ]

  package static func parse(_ text: String) -> Date? {
    guard text.utf8.count <= 100 else { return nil }
    let text = text.trimmed.uppercased().cut(at: "(").head
    var parts = tm()
    if text.utf8.count == 8 || text.utf8.count == 14, text.utf8.allSatisfy(\.isDigit),
      scan(text, ["%Y%m%d%H%M%S", "%Y%m%d"], into: &parts) == ""
    {
      return plausible(timegm(&parts))
    }
    // Unix time is in milliseconds if seconds would lie past the year 5000.
    if let number = Double(text) {
      return number < 1e8 ? nil : plausible(Int(clamping: number >= 1e11 ? number / 1000 : number))
    }
    let numeric = String(utf8: text.utf8.drop { !$0.isDigit })
    if let rest = scanNumericDate(numeric, into: &parts) {
      let time = (rest.after(prefix: "T") ?? rest).replacing(",", with: ".")
      return plausible(timegm(&parts) + secondsAfterMidnight(time.words))
    }
    return inWords(text)
  }

  static func parse(_ json: JSON) -> Date? { json.scalarText.flatMap(parse) }

  /// ISO 8601 and its neighbours. With the year last, a slash date counts only if it can be read in just one way.
  private static func scanNumericDate(_ text: String, into parts: inout tm) -> String? {
    if text.utf8.prefix(while: \.isDigit).count >= 4 {
      return scan(text, ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%dT"], into: &parts)
    }
    if let rest = scan(text, ["%d.%m.%Y"], into: &parts) { return rest }
    var (dayFirst, monthFirst) = (parts, parts)
    let readings = (
      scan(text, ["%d/%m/%Y"], into: &dayFirst), scan(text, ["%m/%d/%Y"], into: &monthFirst)
    )
    guard
      (readings.0 == nil) != (readings.1 == nil)
        || (readings.0 != nil && dayFirst.tm_mon == monthFirst.tm_mon)
    else { return nil }
    parts = readings.0 == nil ? monthFirst : dayFirst
    return readings.0 ?? readings.1
  }

  /// RFC 822 and its misspellings: the day goes to libcurl, and all other words make the time.
  private static func inWords(_ text: String) -> Date? {
    var (month, numbers, time) = (String?.none, [String](), [String]())
    for word in text.replacing(",", with: " ").words {
      let startsWithDigit = word.utf8.first?.isDigit == true
      if startsWithDigit, word.utf8.contains(UInt8(ascii: ":")) {
        time = [word]
        continue
      }
      for part in startsWithDigit ? word.parts("-") : [word] {
        if part.utf8.first?.isDigit == true {
          numbers.append(String(utf8: part.utf8.prefix(while: \.isDigit)))
        } else if let name = months.first(where: part.hasPrefix), month == nil || time.isEmpty {
          month = name  // The later one wins, since "Mar" is also Tuesday in several languages.
        } else if !time.isEmpty {
          time.append(part)
        }
      }
    }
    guard let month, numbers.count == 2, !numbers.contains(where: { $0.hasPrefix("000") }),
      let day = HTTPDate.lenient("\(numbers[0]) \(month) \(numbers[1]) 00:00:00 GMT")
    else { return nil }
    return plausible(day.unixSeconds + secondsAfterMidnight(time))
  }

  /// Reads a time of day with its zone, as in `3:04 p.m. -0700`.
  private static func secondsAfterMidnight(_ words: [String]) -> Int {
    var clock = tm()
    let text = words.drop { $0.utf8.first?.isDigit != true }.joined(separator: " ")
    guard let tail = scan(text, ["%H:%M:%S", "%H:%M", "%H%M%S"], into: &clock) else { return 0 }
    var rest = String(utf8: tail.utf8.drop { $0.isDigit || $0 == "." }).replacing(".", with: "")
      .words
    if let half = ["AM", "PM"].firstIndex(of: rest.first ?? "") {
      clock.tm_hour = clock.tm_hour % 12 + Int32(half) * 12
      rest.removeFirst()
    }
    return Int(clock.tm_hour * 3600 + clock.tm_min * 60 + clock.tm_sec) - offset(of: rest.joined())
  }

  /// Seconds east of UTC; zero for a zone that is unknown.
  private static func offset(of zone: String) -> Int {
    guard !zone.isEmpty, zone != "Z" else { return 0 }
    var parts = tm()
    var number = Array(zone.utf8.drop(while: \.isLetter))
    if number.dropFirst().prefix(while: \.isDigit).count % 2 == 1 {
      number.insert(UInt8(ascii: "0"), at: 1)
    }
    if scan(String(utf8: number), ["%z"], into: &parts) != nil { return parts.tm_gmtoff }
    return zones[zone].map { $0 * 60 } ?? HTTPDate.lenient("2 Jan 1970 00:00:00 \(zone)").map {
      86400 - $0.unixSeconds
    }
      ?? 0
  }

  /// Programs write the year 1 or the start of 1970 when they have no date.
  private static func plausible(_ seconds: Int) -> Date? {
    seconds != 0 && -10_000_000_000..<100_000_000_000 ~= seconds ? Date(unixSeconds: seconds) : nil
  }

  /// Applies the first format that fits, and returns what follows.
  private static func scan(_ text: String, _ formats: [String], into parts: inout tm) -> String? {
    for format in formats {
      var attempt = parts
      guard
        let rest = text.withCString({ strptime($0, format, &attempt).map { String(cString: $0) } })
      else {
        continue
      }
      parts = attempt
      return rest
    }
    return nil
  }
}
