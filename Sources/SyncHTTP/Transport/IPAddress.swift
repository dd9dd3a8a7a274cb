import Glibc
import SyncCore

/// An IP address, and whether it lies outside the public internet.
package struct IPAddress: Sendable {
  private let bytes: [UInt8]

  package init?(_ text: String) {
    var buffer = [UInt8](repeating: 0, count: 16)
    if inet_pton(AF_INET, text, &buffer) == 1 {
      bytes = Array(buffer.prefix(4))
    } else if inet_pton(AF_INET6, text.cut(at: "%").head, &buffer) == 1 {
      bytes = buffer
    } else {
      return nil
    }
  }

  init?(socketAddress: UnsafeRawPointer) {
    switch Int32(socketAddress.loadUnaligned(as: sa_family_t.self)) {
    case AF_INET:
      bytes = withUnsafeBytes(
        of: socketAddress.loadUnaligned(as: sockaddr_in.self).sin_addr, Array.init)
    case AF_INET6:
      bytes = withUnsafeBytes(
        of: socketAddress.loadUnaligned(as: sockaddr_in6.self).sin6_addr, Array.init)
    default: return nil
    }
  }

  /// The addresses of a host, by the system's resolver. This blocks.
  static func resolve(_ host: String) -> [IPAddress] {
    var first: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(host, nil, nil, &first) == 0, let first else { return [] }
    defer { freeaddrinfo(first) }
    return sequence(first: first) { $0.pointee.ai_next }.compactMap {
      IPAddress(socketAddress: $0.pointee.ai_addr)
    }
  }

  /// Loopback, private, link-local, shared, multicast or reserved, also when wrapped in an IPv6 address.
  package var isPrivate: Bool {
    if bytes.count == 4 { return Self.isPrivate(v4: bytes[0], bytes[1], bytes[2]) }
    let zeros = [UInt8](repeating: 0, count: 8)
    let isMapped = bytes.starts(with: zeros + [0, 0, 0xFF, 0xFF])
    let isTranslated = bytes.starts(with: [0, 0x64, 0xFF, 0x9B] + zeros)
    if isMapped || isTranslated { return Self.isPrivate(v4: bytes[12], bytes[13], bytes[14]) }
    if bytes.starts(with: [0x20, 0x02]) { return Self.isPrivate(v4: bytes[2], bytes[3], bytes[4]) }
    // Global unicast is 2000::/3.
    return bytes[0] & 0xE0 != 0x20
  }

  private static func isPrivate(v4 first: UInt8, _ second: UInt8, _ third: UInt8) -> Bool {
    switch (first, second, third) {
    case (0, _, _), (10, _, _), (127, _, _), (224..., _, _): true
    case (100, 64...127, _), (169, 254, _), (172, 16...31, _), (192, 168, _), (192, 0, 0),
      (198, 18...19, _):
      true
    default: false
    }
  }
}
