import FoundationEssentials
import Glibc
import SyncCore
import SyncHTTP

/// A time of day with its zone, as in `3:04 P.M. -0700`. The text must be in upper case.
enum LooseTime {
  private static let minute = 60
  private static let hour = 60 * minute
  private static let day = 24 * hour

  /// Zones that libcurl does not know, in minutes east of UTC.
  private static let extraZones = [
    "AEDT": 660,
    "AEST": 600,
    "ACST": 570,
    "KST": 540,
    "AWST": 480,
    "HKT": 480,
    "SGT": 480,
    "EEST": 180,
    "MSK": 180,
    "WEST": 60,
  ]

  /// Counts from midnight in UTC; zero if the words hold no time.
  static func secondsAfterMidnight(_ words: [String]) -> Int {
    let text = words.drop { $0.utf8.first?.isDigit != true }.joined(separator: " ")
    guard let clock = DateScan(text, formats: "%H:%M:%S", "%H:%M", "%H%M%S") else { return 0 }
    let afterFraction = String(utf8: clock.rest.utf8.drop { $0.isDigit || $0 == "." })
    var rest = afterFraction.replacing(".", with: "").words

    var hours = Int(clock.fields.tm_hour)
    if rest.first == "AM" || rest.first == "PM" {
      let isAfternoon = rest.removeFirst() == "PM"
      hours %= 12
      if isAfternoon { hours += 12 }
    }
    let minutes = Int(clock.fields.tm_min)
    let seconds = Int(clock.fields.tm_sec)
    let localTime = hours * hour + minutes * minute + seconds
    return localTime - secondsEastOfUTC(rest.joined())
  }

  /// Zero for a zone that is unknown.
  private static func secondsEastOfUTC(_ zone: String) -> Int {
    if zone.isEmpty || zone == "Z" { return 0 }
    return offset(ofNumericZone: zone) ?? offset(ofNamedZone: zone) ?? 0
  }

  /// Reads `-0700`, `+05:30` or `GMT+1`.
  private static func offset(ofNumericZone zone: String) -> Int? {
    var signedNumber = Array(zone.utf8.drop(while: \.isLetter))
    let digitCount = signedNumber.dropFirst().prefix(while: \.isDigit).count
    let lacksLeadingZero = !digitCount.isMultiple(of: 2)
    if lacksLeadingZero { signedNumber.insert(UInt8(ascii: "0"), at: 1) }
    return DateScan(String(utf8: signedNumber), formats: "%z")?.fields.tm_gmtoff
  }

  private static func offset(ofNamedZone zone: String) -> Int? {
    if let minutes = extraZones[zone] { return minutes * minute }
    // libcurl reads only whole dates, so it is asked when a known day began in that zone.
    guard let secondDay = HTTPDate.lenient("2 Jan 1970 00:00:00 \(zone)") else { return nil }
    return day - secondDay.unixSeconds
  }
}
