import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCore
import SyncHTTP

/// Dates as feeds and APIs spell them. One with no zone is UTC.
package enum LooseDate {
  private static let months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

  package static func parse(_ text: String) -> Date? {
    let text = text.trimmed.uppercased()
    guard text.utf8.count <= 100 else { return nil }
    return text.utf8.prefix(while: \.isDigit).count >= 4 ? yearFirst(text) : inWords(text)
  }

  /// Also reads Unix time, in seconds, or in milliseconds if seconds would lie past the year 5000.
  static func parse(_ json: JSON) -> Date? {
    guard let text = json.scalarText else { return nil }
    guard let number = Double(text), json.string == nil || text.utf8.count > 8 else { return parse(text) }
    let seconds = number >= 1e11 ? number / 1000 : number
    return seconds > 0 && seconds < 1e11 ? Date(unixSeconds: Int(seconds)) : nil
  }

  /// ISO 8601, and its neighbours with blanks or slashes.
  private static func yearFirst(_ text: String) -> Date? {
    var parts = tm()
    guard var rest = scan(text, ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d"], into: &parts) else { return nil }
    rest = rest.after(prefix: "T") ?? rest
    rest = scan(rest, [" %H:%M:%S", " %H:%M", "%H%M%S"], into: &parts) ?? rest
    if rest.hasPrefix(".") || rest.hasPrefix(",") { rest = String(utf8: rest.utf8.dropFirst().drop(while: \.isDigit)) }
    return Date(unixSeconds: timegm(&parts) - offset(of: rest.trimmed))
  }

  /// RFC 822 and its misspellings, put into the shape that libcurl reads.
  private static func inWords(_ text: String) -> Date? {
    var (date, zone, time) = ([String](), "", [0, 0, 0])
    for word in text.cut(at: "(").head.replacing(",", with: " ").words {
      let lowered = word.lowercased()
      if word.utf8.first?.isDigit == true, word.utf8.contains(UInt8(ascii: ":")) {
        let clock = word.utf8.prefix { $0.isDigit || $0.isOne(of: ":.") }
        time = (String(utf8: clock).cut(at: ".").head.parts(":") + ["0"]).prefix(3).map { Int($0.prefix(2)) ?? 0 }
        zone = String(utf8: word.utf8.dropFirst(clock.count))
      } else if date.count < 3, word.utf8.first?.isDigit == true {
        date += word.parts("-").map {
          $0.utf8.first?.isDigit == true ? String(utf8: $0.utf8.prefix(while: \.isDigit)) : $0
        }
      } else if let month = months.first(where: lowered.hasPrefix) {
        date.removeAll { months.contains($0) }  // "Mar" is also Tuesday in several languages.
        date.append(month)
      } else if date.count >= 3, word != "AT", word != "-" {
        zone += word
      }
    }
    for (mark, hours) in [("AM", 0), ("PM", 12)] {
      if let rest = zone.after(prefix: mark) { (time[0], zone) = (time[0] % 12 + hours, rest) }
    }
    let day = HTTPDate.lenient(date.joined(separator: " ") + " 00:00:00 GMT")
    return day.map { $0 + .seconds(time[0] * 3600 + time[1] * 60 + time[2] - offset(of: zone)) }
  }

  /// Seconds east of UTC; zero for a zone that is unknown.
  private static func offset(of zone: String) -> Int {
    guard !zone.isEmpty, zone != "Z" else { return 0 }
    var parts = tm()
    let number = zone.utf8.drop(while: \.isLetter)
    let padded =
      number.dropFirst().prefix(while: \.isDigit).count % 2 == 1
      ? number.prefix(1) + [48] + number.dropFirst() : Array(number)
    if scan(String(utf8: padded), ["%z"], into: &parts) != nil { return parts.tm_gmtoff }
    return HTTPDate.lenient("2 Jan 1970 00:00:00 \(zone)").map { 86400 - $0.unixSeconds } ?? 0
  }

  /// Applies the first format that fits, and returns what follows.
  private static func scan(_ text: String, _ formats: [String], into parts: inout tm) -> String? {
    for format in formats {
      var attempt = parts
      guard let rest = text.withCString({ strptime($0, format, &attempt).map { String(cString: $0) } }) else {
        continue
      }
      parts = attempt
      return rest
    }
    return nil
  }
}
