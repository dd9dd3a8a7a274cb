import CSyncCurl
import SyncCore

/// libcurl's URL parser, adapted to the links that real documents hold. Each result is an http or
/// https URL in normal form, or nil.
enum URLParser {
  static let lengthLimit = 16384

  static func normalize(_ text: String) -> String? {
    guard text.utf8.count <= lengthLimit else { return nil }
    return PlainURL.matches(text) ? text : parse(text, base: nil)
  }

  static func resolve(_ reference: String, against url: String) -> String? {
    let reference = reference.trimmed
    // libcurl takes `mailto:x` for a relative path.
    if hasScheme(reference) { return normalize(reference) }

    let base = url.cut(at: "#").head
    // libcurl drops the last segment for a bare fragment.
    let isSameDocument = reference.isEmpty || reference.hasPrefix("#")
    return isSameDocument ? normalize(base + reference) : parse(reference, base: base)
  }

  private static func parse(_ reference: String, base: String?) -> String? {
    guard reference.utf8.count <= lengthLimit, let handle = curl_url() else { return nil }
    defer { curl_url_cleanup(handle) }

    if let base {
      guard curl_url_set(handle, CURLUPART_URL, base, 0) == CURLUE_OK else { return nil }
    }
    let escaped = escapingStrays(in: reference.trimmed)
    guard curl_url_set(handle, CURLUPART_URL, escaped, 0) == CURLUE_OK else { return nil }

    var result: UnsafeMutablePointer<CChar>?
    let code = curl_url_get(handle, CURLUPART_URL, &result, UInt32(CURLU_NO_DEFAULT_PORT))
    guard code == CURLUE_OK, let result else { return nil }
    defer { curl_free(result) }

    let text = String(cString: result)
    return text.isWebAddress ? text : nil
  }

  private static func hasScheme(_ reference: String) -> Bool {
    let scheme = reference.utf8.prefix { $0.isLetter || $0.isDigit || $0.isOne(of: "+-.") }
    let next = reference.utf8[scheme.endIndex...].first
    return !scheme.isEmpty && next == UInt8(ascii: ":")
  }

  /// Escapes the blanks and the non-ASCII text that real links hold. An international host name is
  /// left to libcurl.
  private static func escapingStrays(in link: String) -> String {
    guard link.containsByte(where: isStray) else { return link }
    let hostEnd = endOfHost(in: link) ?? link.startIndex
    let throughHost = String(Substring(link.utf8[..<hostEnd]))
    let rest = String(Substring(link.utf8[hostEnd...]))
    return throughHost + PercentEncoding.encode(rest) { $0.utf8.contains(where: isStray) }
  }

  private static func isStray(_ byte: UInt8) -> Bool { !byte.isVisibleASCII }

  /// Nil for a link that names no host.
  private static func endOfHost(in link: String) -> String.Index? {
    let afterScheme = link.utf8.drop { $0 != "/" }
    guard afterScheme.starts(with: "//".utf8) else { return nil }
    let host = afterScheme.dropFirst(2).prefix { $0 != "/" && $0 != "?" && $0 > UInt8(ascii: " ") }
    return host.endIndex
  }
}
