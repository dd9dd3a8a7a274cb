import SyncCore

/// Tells whether two entries lead to the same page.
package enum Link {
  /// The scheme, the case of the host, `www.`, a last slash, the fragment and `utm_*` parameters
  /// make no difference to it. It is stored.
  package static func checksum(of url: String) -> Int {
    let bytes = Array(url.utf8)
    let page = bytes[..<(bytes.firstIndex(of: "#", in: bytes.indices) ?? bytes.endIndex)]
    let address = page.prefix { $0 != "?" }
    let hostAndPath = address.after("//")
    let host = hostAndPath.prefix { $0 != "/" }
    let path = hostAndPath[host.endIndex...]

    var essence = host.map(\.lowercased)
    if essence.starts(with: "www.".utf8) { essence.removeFirst(4) }
    essence += path.last == UInt8(ascii: "/") ? path.dropLast() : path
    for parameter in page[address.endIndex...].dropFirst().split(separator: UInt8(ascii: "&")) {
      guard !parameter.starts(with: "utm_".utf8) else { continue }
      essence.append(UInt8(ascii: "?"))
      essence += parameter
    }
    return Checksum(essence).value
  }
}
