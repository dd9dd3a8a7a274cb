import SyncCore

/// Where the server listens.
package struct ListenAddress: Equatable, CustomStringConvertible, Sendable {
  package static let standard = ListenAddress(host: "127.0.0.1", port: 8377)

  /// A name, or an IP address without brackets.
  package let host: String
  /// Zero takes any that is free.
  package let port: UInt16

  package init(host: String, port: UInt16) {
    self.host = host
    self.port = port
  }

  /// Reads `HOST:PORT`, `[::1]:PORT`, or a port alone, which is on loopback.
  package init?(_ text: String) {
    if let port = UInt16(text) {
      self.init(host: Self.standard.host, port: port)
      return
    }
    let authority = Authority(text)
    guard !authority.host.isEmpty, let port = authority.port.flatMap({ UInt16($0) }) else {
      return nil
    }
    self.init(host: authority.host, port: port)
  }

  package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

  /// The same, or loopback in place of "every address", which no browser can open.
  var reachable: ListenAddress {
    let loopbacks = ["0.0.0.0": "127.0.0.1", "::": "::1"]
    return ListenAddress(host: loopbacks[host] ?? host, port: port)
  }
}
