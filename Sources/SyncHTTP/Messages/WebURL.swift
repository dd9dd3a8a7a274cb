import CSyncCurl
import SyncCore

/// An absolute http or https URL, parsed and normalised by libcurl.
package struct WebURL: Sendable, Hashable {
  private static let lengthLimit = 16384

  /// The whole URL, secrets included. Show and store `redacted` instead, unless the URL came from content.
  package let text: String
  /// The path and the query are a secret as a whole.
  package var isSecret = false
  /// The bytes of the origin, if the text starts with it and has no query or fragment. Most URLs are that plain, and
  /// need no further looking into.
  let plainOriginLength: Int?

  package init?(_ text: String) {
    if Self.isNormal(text) {
      self.init(normalized: text, false)
    } else {
      self.init(text, base: nil)
    }
  }

  private init?(_ reference: String, base: String?) {
    guard reference.utf8.count <= Self.lengthLimit, let handle = curl_url() else { return nil }
    defer { curl_url_cleanup(handle) }
    if let base, curl_url_set(handle, CURLUPART_URL, base, 0) != CURLUE_OK { return nil }
    var result: UnsafeMutablePointer<CChar>?
    defer { curl_free(result) }
    guard
      curl_url_set(handle, CURLUPART_URL, Self.escapingStrays(reference.trimmed), 0) == CURLUE_OK,
      curl_url_get(handle, CURLUPART_URL, &result, UInt32(CURLU_NO_DEFAULT_PORT)) == CURLUE_OK,
      let text = result.map({ String(cString: $0) }),
      text.hasPrefix("http://") || text.hasPrefix("https://")
    else { return nil }
    self.init(normalized: text, false)
  }

  /// Resolves a link. Nil unless the result is an http or https URL.
  package func resolving(_ reference: String) -> WebURL? {
    let reference = reference.trimmed
    let scheme = reference.utf8.prefix { $0.isLetter || $0.isDigit || $0.isOne(of: "+-.") }
    // libcurl takes `mailto:x` for a relative path, and drops the last segment for a bare fragment.
    if !scheme.isEmpty, reference.utf8.dropFirst(scheme.count).first == UInt8(ascii: ":") {
      return inheriting(WebURL(reference))
    }
    let base = text.cut(at: "#").head
    return inheriting(
      reference.isEmpty || reference.hasPrefix("#")
        ? WebURL(base + reference) : WebURL(reference, base: base))
  }

  /// Where a secret URL leads may repeat its path.
  private func inheriting(_ url: WebURL?) -> WebURL? {
    url.map { WebURL(normalized: $0.text, isSecret) }
  }

  package var isSecure: Bool { text.utf8.dropFirst(4).first == UInt8(ascii: "s") }

  var isPlain: Bool { plainOriginLength != nil && !isSecret }

  /// The scheme, the host and the port: the boundary that secrets do not cross.
  package var origin: String {
    guard let plainOriginLength else { return (isSecure ? "https://" : "http://") + hostAndPort }
    var text = text
    return text.withUTF8 {
      String(utf8: UnsafeBufferPointer(rebasing: $0.prefix(plainOriginLength)))
    }
  }

  package var host: String {
    let address = hostAndPort
    return address.after(prefix: "[")?.cut(at: "]").head ?? address.cut(at: ":").head
  }

  package var path: String { String(Substring(afterAuthority.prefix { $0 != "?" && $0 != "#" })) }

  /// The parameters as they are written, still percent-encoded.
  package var query: [String] {
    guard text.utf8.contains(UInt8(ascii: "?")) else { return [] }
    return text.cut(at: "#").head.cut(at: "?").tail?.parts("&") ?? []
  }

  package func parameter(_ name: String) -> String? {
    query.lazy.compactMap { $0.after(prefix: name + "=") }.first.map(Self.unescape)
  }

  /// This URL with more path, and with parameters that replace any of the same name.
  package func appending(_ path: String = "", query added: [(String, String)] = []) -> WebURL {
    let names = added.map { Self.escape($0.0) }
    let kept = query.filter { !names.contains($0.cut(at: "=").head) }
    let own = self.path
    return with(
      userInfo: userInfo,
      path: (path.isEmpty || !own.hasSuffix("/") ? own : String(own.dropLast())) + path,
      query: kept + zip(names, added).map { "\($0)=\(Self.escape($1.1))" })
  }

  /// Percent-encodes all but the characters that are safe anywhere in a path segment or a parameter.
  package static func escape(_ text: String) -> String {
    String(utf8: escape(text.utf8) { $0.isLetter || $0.isDigit || $0.isOne(of: "-._~,") })
  }

  package static func unescape(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "%")), let plain = curl_easy_unescape(nil, text, 0, nil)
    else { return text }
    defer { curl_free(plain) }
    return String(cString: plain)
  }

  var userInfo: String? {
    authority.lastIndex(of: UInt8(ascii: "@")).map { String(Substring(authority[..<$0])) }
  }

  func with(userInfo: String?, path: String, query: [String]) -> WebURL {
    let start =
      (isSecure ? "https://" : "http://") + (userInfo.map { $0 + "@" } ?? "") + hostAndPort
    return WebURL(
      normalized: start + path + (query.isEmpty ? "" : "?" + query.joined(separator: "&")), isSecret
    )
  }

  private init(normalized: String, _ isSecret: Bool) {
    (text, self.isSecret) = (normalized, isSecret)
    var text = normalized
    plainOriginLength = text.withUTF8 { bytes in
      guard !bytes.contains(where: { $0 == "?" || $0 == "@" || $0 == "#" }) else { return nil }
      let authority = bytes.dropFirst(8).prefix { $0 != "/" }
      return bytes[..<authority.endIndex].allSatisfy { $0 < 128 && $0 == $0.lowercased }
        ? authority.endIndex : nil
    }
  }

  private var authority: Substring.UTF8View {
    text.utf8.dropFirst(isSecure ? 8 : 7).prefix { $0 != "/" }
  }
  private var afterAuthority: Substring.UTF8View { text.utf8[authority.endIndex...] }

  private var hostAndPort: String {
    let authority = authority
    let start =
      authority.lastIndex(of: UInt8(ascii: "@")).map(authority.index(after:))
      ?? authority.startIndex
    return String(Substring(authority[start...])).lowercased()
  }

  /// Whether a text is so plainly a URL in normal form that libcurl, which takes microseconds, need not be asked:
  /// a simple host, perhaps a high port, and a path of harmless characters with no dot segment.
  private static func isNormal(_ text: String) -> Bool {
    var text = text
    return text.withUTF8 { bytes in
      let start =
        bytes.starts(with: "https://".utf8)
        ? 8 : bytes.starts(with: "http://".utf8) ? 7 : bytes.count
      let host = bytes[start...].prefix { $0.isDigit || $0 &- 97 < 26 || $0 == "." || $0 == "-" }
      let port = bytes[host.endIndex...].prefix { $0 != "/" }
      let path = bytes[port.endIndex...]
      // Versions of libcurl differ on a host with an empty label.
      let hasEmptyLabel = (start..<host.endIndex).contains {
        bytes[$0] == "." && ($0 == start || bytes[$0 - 1] == ".")
      }
      guard !host.isEmpty, !hasEmptyLabel, !path.isEmpty, bytes.count <= lengthLimit else {
        return false
      }
      let number = port.dropFirst().prefix(5).reduce(0) { $0 * 10 + Int($1 & 15) }
      let hasPlainPort =
        port.first == UInt8(ascii: ":") && port.count <= 6 && port.dropFirst().allSatisfy(\.isDigit)
        && 1000...65535 ~= number && (port.count == 6) == (number >= 10000)
      return (port.isEmpty || hasPlainPort)
        && (port.endIndex..<bytes.count).allSatisfy {
          bytes[$0].isLetter || bytes[$0] &- 45 < 13 && (bytes[$0] != "." || bytes[$0 - 1] != "/")
            || bytes[$0] == "_"
        }
    }
  }

  /// Escapes the blanks and the non-ASCII text that real links hold. An international host name is left to libcurl.
  private static func escapingStrays(_ link: String) -> String {
    guard link.containsByte(where: { $0 <= 32 || $0 >= 127 }) else { return link }
    let pieces = link.utf8.split(
      separator: UInt8(ascii: "/"), maxSplits: 3, omittingEmptySubsequences: false)
    let hostEnd =
      pieces.count > 2 && pieces[1].isEmpty
      ? pieces[2].prefix { $0 != "?" && $0 > 32 }.endIndex : nil
    let start = hostEnd ?? link.startIndex
    return String(
      utf8: Array(link.utf8[..<start]) + escape(link.utf8[start...]) { $0 > 32 && $0 < 127 })
  }

  private static func escape(_ bytes: some Sequence<UInt8>, keeping isKept: (UInt8) -> Bool)
    -> [UInt8]
  {
    bytes.flatMap { byte in
      isKept(byte)
        ? [byte] : Array(((byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)).utf8)
    }
  }
}
