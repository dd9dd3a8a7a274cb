import Glibc
import SyncCore

/// systemd's notification protocol: datagrams to the socket that `NOTIFY_SOCKET` names.
package struct ServiceManager: Sendable {
  private let socketPath: String?
  /// How often the manager wants a sign of life, if it does.
  let watchdogInterval: Duration?

  package init(environment: Environment) {
    socketPath = environment["NOTIFY_SOCKET"]
    let isForUs = environment["WATCHDOG_PID"].map { Int32($0) == getpid() } ?? true
    let limit = environment["WATCHDOG_USEC"].flatMap { Int($0) }.flatMap {
      isForUs && $0 > 0 ? Duration.microseconds($0) : nil
    }
    watchdogInterval = limit.map { max($0 / 2, .milliseconds(10)) }
  }

  func notify(_ message: String) {
    var address = sockaddr_un()
    guard var path = socketPath.map({ Array($0.utf8) }),
      path.count < MemoryLayout.size(ofValue: address.sun_path)
    else { return }
    // A leading @ stands for the zero byte of an abstract name.
    if path.first == UInt8(ascii: "@") { path[0] = 0 }
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path) }
    let descriptor = socket(
      AF_UNIX, Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue), 0)
    defer { close(descriptor) }
    let length = socklen_t(MemoryLayout<sa_family_t>.size + path.count)
    withUnsafeBytes(of: &address) { address in
      _ = sendto(
        descriptor, message, message.utf8.count, 0,
        address.baseAddress?.assumingMemoryBound(to: sockaddr.self), length)
    }
  }
}
