import Glibc
import SyncCore

/// An IP address, and whether it lies outside the public internet.
package struct IPAddress: Sendable, Equatable {
  private static let v4Size = MemoryLayout<in_addr>.size
  private static let v6Size = MemoryLayout<in6_addr>.size

  /// The starts of the IPv6 addresses that go on with an IPv4 address.
  private static let v4Wrappers: [[UInt8]] = [
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF],  // Mapped, ::ffff:0:0/96
    [0, 0x64, 0xFF, 0x9B, 0, 0, 0, 0, 0, 0, 0, 0],  // NAT64, 64:ff9b::/96
    [0x20, 0x02],  // 6to4, 2002::/16
  ]

  private let bytes: [UInt8]

  package init?(_ text: String) {
    let withoutZone = text.cut(at: "%").head
    var buffer = [UInt8](repeating: 0, count: Self.v6Size)
    if inet_pton(AF_INET, text, &buffer) == 1 {
      bytes = Array(buffer.prefix(Self.v4Size))
    } else if inet_pton(AF_INET6, withoutZone, &buffer) == 1 {
      bytes = buffer
    } else {
      return nil
    }
  }

  init?(socketAddress: UnsafeRawPointer) {
    let family = Int32(socketAddress.loadUnaligned(as: sa_family_t.self))
    switch family {
    case AF_INET:
      let address = socketAddress.loadUnaligned(as: sockaddr_in.self).sin_addr
      bytes = withUnsafeBytes(of: address, Array.init)
    case AF_INET6:
      let address = socketAddress.loadUnaligned(as: sockaddr_in6.self).sin6_addr
      bytes = withUnsafeBytes(of: address, Array.init)
    default:
      return nil
    }
  }

  /// The addresses of a host, by the system's resolver. This blocks.
  static func resolve(_ host: String) -> [IPAddress] {
    var first: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(host, nil, nil, &first) == 0, let first else { return [] }
    defer { freeaddrinfo(first) }
    let entries = sequence(first: first) { $0.pointee.ai_next }
    return entries.compactMap { IPAddress(socketAddress: $0.pointee.ai_addr) }
  }

  /// Loopback, private, link-local, shared, multicast or reserved, also when wrapped in an IPv6
  /// address.
  package var isPrivate: Bool {
    if bytes.count == Self.v4Size { return Self.isPrivate(v4: bytes) }
    for wrapper in Self.v4Wrappers where bytes.starts(with: wrapper) {
      return Self.isPrivate(v4: Array(bytes.dropFirst(wrapper.count)))
    }
    let isGlobalUnicast = (0x20...0x3F).contains(bytes[0])  // 2000::/3
    return !isGlobalUnicast
  }

  private static func isPrivate(v4 bytes: [UInt8]) -> Bool {
    switch (bytes[0], bytes[1], bytes[2]) {
    case (0, _, _): true  // This network
    case (10, _, _), (172, 16...31, _), (192, 168, _): true  // Private use
    case (100, 64...127, _): true  // Shared by a carrier's customers
    case (127, _, _): true  // Loopback
    case (169, 254, _): true  // Link-local
    case (192, 0, 0): true  // Protocol assignments
    case (198, 18...19, _): true  // Benchmarking
    case (224..., _, _): true  // Multicast and reserved
    default: false
    }
  }
}
