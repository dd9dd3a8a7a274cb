import SyncCore

/// A URL in normal form, taken apart. It is a class since a URL is copied many times on its way
/// through a request.
final class URLParts: Sendable {
  let text: String
  let isSecure: Bool
  let login: String?
  /// With its host in ASCII, if that has such a form.
  let origin: String
  /// In lower case. Stored ids and names are made of this.
  let writtenOrigin: String
  /// What libcurl is given, so that it has no host to convert. Nil if the host has no ASCII form.
  let requestText: String?
  let path: String
  let query: [String]
  let isBare: Bool

  init(_ text: String) {
    self.text = text
    let bytes = Array(text.utf8)
    isSecure = bytes.starts(with: "https:".utf8)

    let schemeLength = (isSecure ? "https://" : "http://").utf8.count
    let authority = bytes.dropFirst(schemeLength).prefix { $0 != "/" }
    let atSign = authority.lastIndex(of: UInt8(ascii: "@"))
    login = atSign.map { String(utf8: authority[..<$0]) }
    let scheme = bytes.prefix(schemeLength)
    let hostAndPort = atSign.map { authority[$0...].dropFirst() } ?? authority
    let isOriginAsWritten = atSign == nil && authority.allSatisfy(Self.isSmallASCII)
    if isOriginAsWritten {
      writtenOrigin = String(utf8: bytes[..<authority.endIndex])
    } else {
      writtenOrigin = String(utf8: scheme + hostAndPort).lowercased()
    }

    if !Self.isInternational(hostAndPort) {
      origin = writtenOrigin
      requestText = text
    } else if let ascii = Self.ascii(hostAndPort: String(utf8: hostAndPort)) {
      origin = String(utf8: scheme + ascii.utf8)
      requestText = String(
        utf8: bytes[..<hostAndPort.startIndex] + ascii.utf8 + bytes[hostAndPort.endIndex...])
    } else {
      origin = writtenOrigin
      requestText = nil
    }

    let pathBytes = bytes[authority.endIndex...].prefix { $0 != "?" && $0 != "#" }
    path = String(utf8: pathBytes)
    isBare = isOriginAsWritten && pathBytes.endIndex == bytes.endIndex
    let markAndQuery = isBare ? [] : bytes.prefix { $0 != "#" }.drop { $0 != "?" }
    query = markAndQuery.isEmpty ? [] : String(utf8: markAndQuery.dropFirst()).parts("&")
  }

  /// In brackets, a percent sign starts the zone of an IPv6 address.
  private static func isInternational(_ host: ArraySlice<UInt8>) -> Bool {
    host.first != UInt8(ascii: "[") && host.contains { !UTF8.isASCII($0) || $0 == "%" }
  }

  private static func ascii(hostAndPort: String) -> String? {
    let (host, port) = hostAndPort.cut(at: ":")
    guard let name = HostName.ascii(WebURL.unescape(host)) else { return nil }
    return port.map { "\(name):\($0)" } ?? name
  }

  private static func isSmallASCII(_ byte: UInt8) -> Bool {
    Unicode.ASCII.isASCII(byte) && byte == byte.lowercased
  }
}
