import SyncCore

/// A URL in normal form, taken apart. It is a class since a URL is copied many times on its way
/// through a request.
final class URLParts: Sendable {
  let text: String
  let isSecure: Bool
  let login: String?
  let origin: String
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
    let writtenOrigin = bytes[..<authority.endIndex]
    let isOriginAsWritten = atSign == nil && writtenOrigin.allSatisfy(Self.isSmallASCII)
    if isOriginAsWritten {
      origin = String(utf8: writtenOrigin)
    } else {
      let hostAndPort = atSign.map { authority[$0...].dropFirst() } ?? authority
      origin = String(utf8: bytes.prefix(schemeLength) + hostAndPort).lowercased()
    }

    let pathBytes = bytes[authority.endIndex...].prefix { $0 != "?" && $0 != "#" }
    path = String(utf8: pathBytes)
    isBare = isOriginAsWritten && pathBytes.endIndex == bytes.endIndex
    let markAndQuery = isBare ? [] : bytes.prefix { $0 != "#" }.drop { $0 != "?" }
    query = markAndQuery.isEmpty ? [] : String(utf8: markAndQuery.dropFirst()).parts("&")
  }

  private static func isSmallASCII(_ byte: UInt8) -> Bool {
    Unicode.ASCII.isASCII(byte) && byte == byte.lowercased
  }
}
