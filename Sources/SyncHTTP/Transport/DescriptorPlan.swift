import Glibc
import SyncCore

/// How the file descriptors that the process may have divide between requests and kept connections.
package struct DescriptorPlan: Sendable, Equatable {
  /// For the cache's files, the log, inotify, timers and streams.
  private static let otherUses = 40
  /// While it connects, a request may have a socket for each kind of address and two for its name
  /// lookup. Later it has one, and perhaps a file for its body.
  private static let descriptorsPerRequest = 4
  /// With fewer, libcurl may lack the sockets that wake it, and does not say so.
  private static let leastLimit = 32
  private static let mostRequests = 512
  private static let mostKeptConnections = 128

  /// The most at a time.
  package let requests: Int
  package let keptConnections: Int

  package init(limit: Int) {
    let usable = max(0, limit - Self.otherUses)
    keptConnections = min(max(usable / 4, 1), Self.mostKeptConnections)
    requests = min(
      max((usable - keptConnections) / Self.descriptorsPerRequest, 2), Self.mostRequests)
  }

  package static var ofProcess: DescriptorPlan {
    DescriptorPlan(limit: Int(getdtablesize()))
  }

  /// Throws if the process may have too few to make requests at all.
  package static func checkLimitOfProcess() throws {
    let limit = Int(getdtablesize())
    guard limit < leastLimit else { return }
    throw Failure(
      .usage, "the limit on open files (`ulimit -n`) is \(limit), and must be \(leastLimit) or more"
    )
  }
}
