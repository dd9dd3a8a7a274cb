import CSyncCurl
import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCore

package enum HTTPDate {
  /// Reads exactly the three forms of RFC 9110, in any case. An `Expires` in any other form means "expired".
  package static func strict(_ text: String) -> Date? {
    let shape = String(
      utf8: text.utf8.map { $0.isDigit ? UInt8(ascii: "0") : $0.isLetter ? UInt8(ascii: "a") : $0 })
    let isGMT = text.lowercased().hasSuffix(" gmt")
    if isGMT, shape == "aaa, 00 aaa 0000 00:00:00 aaa" {
      return parse(text, format: "%a, %d %b %Y %T")
    }
    if isGMT, shape.hasSuffix("aaaaaa, 00-aaa-00 00:00:00 aaa") {
      return parse(text, format: "%A, %d-%b-%y %T")
    }
    let isAsctime = shape == "aaa aaa 00 00:00:00 0000" || shape == "aaa aaa  0 00:00:00 0000"
    return isAsctime ? parse(text, format: "%a %b %d %T %Y") : nil
  }

  /// Reads whatever libcurl makes sense of. A date with no zone is UTC.
  package static func lenient(_ text: String) -> Date? {
    let seconds = curl_getdate(text, nil)
    return seconds == -1 ? nil : Date(unixSeconds: seconds)
  }

  private static func parse(_ text: String, format: String) -> Date? {
    var parts = tm()
    return strptime(text, format, &parts) == nil ? nil : Date(unixSeconds: timegm(&parts))
  }
}
