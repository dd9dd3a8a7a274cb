import Glibc
import SyncCore

/// systemd's notification protocol: datagrams to the socket that `NOTIFY_SOCKET` names.
package struct ServiceManager: Sendable {
  private static let shortestInterval = Duration.milliseconds(10)

  /// How often the manager wants a sign of life, if it does.
  let watchdogInterval: Duration?
  private let socketPath: String?

  package init(environment: Environment) {
    socketPath = environment["NOTIFY_SOCKET"]
    watchdogInterval = Self.watchdogLimit(in: environment).map {
      max($0 / 2, Self.shortestInterval)
    }
  }

  func notify(_ message: String) {
    guard let socketPath else { return }
    var name = Array(socketPath.utf8)
    var address = sockaddr_un()
    guard name.count < MemoryLayout.size(ofValue: address.sun_path) else { return }
    // A leading @ stands for the zero byte of an abstract name.
    if name.first == UInt8(ascii: "@") { name[0] = 0 }
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: name) }
    let length = socklen_t(MemoryLayout<sa_family_t>.size + name.count)

    let type = SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue
    let descriptor = socket(AF_UNIX, Int32(type), 0)
    defer { close(descriptor) }
    withUnsafeBytes(of: &address) { bytes in
      let target = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      _ = sendto(descriptor, message, message.utf8.count, 0, target, length)
    }
  }

  private static func watchdogLimit(in environment: Environment) -> Duration? {
    let isForThisProcess = environment["WATCHDOG_PID"].map { Int32($0) == getpid() } ?? true
    guard isForThisProcess, let microseconds = environment["WATCHDOG_USEC"].flatMap({ Int($0) }),
      microseconds > 0
    else { return nil }
    return .microseconds(microseconds)
  }
}
