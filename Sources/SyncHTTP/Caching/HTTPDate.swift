import CSyncCurl
import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCore

package enum HTTPDate {
  /// Reads exactly the three forms of RFC 9110, in any case. An `Expires` in any other form means
  /// "expired".
  package static func strict(_ text: String) -> Date? {
    guard let format = format(of: text) else { return nil }
    var parts = tm()
    guard strptime(text, format, &parts) != nil else { return nil }
    return Date(unixSeconds: timegm(&parts))
  }

  /// Reads whatever libcurl makes sense of. A date with no zone is UTC.
  package static func lenient(_ text: String) -> Date? {
    let seconds = curl_getdate(text, nil)
    return seconds == -1 ? nil : Date(unixSeconds: seconds)
  }

  /// `strptime` alone would let missing digits and extra blanks pass.
  private static func format(of text: String) -> String? {
    let shape = String(utf8: text.utf8.map(shape(of:)))
    let isGMT = text.lowercased().hasSuffix(" gmt")

    let isFixdate = isGMT && shape == "aaa, 00 aaa 0000 00:00:00 aaa"
    if isFixdate { return "%a, %d %b %Y %T" }

    let isRFC850 = isGMT && shape.hasSuffix("aaaaaa, 00-aaa-00 00:00:00 aaa")
    if isRFC850 { return "%A, %d-%b-%y %T" }

    let isAsctime = shape == "aaa aaa 00 00:00:00 0000" || shape == "aaa aaa  0 00:00:00 0000"
    return isAsctime ? "%a %b %d %T %Y" : nil
  }

  private static func shape(of byte: UInt8) -> UInt8 {
    if byte.isDigit { return UInt8(ascii: "0") }
    if byte.isLetter { return UInt8(ascii: "a") }
    return byte
  }
}
