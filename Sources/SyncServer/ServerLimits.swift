import Glibc
import SyncCore

/// What clients may take of the server.
struct ServerLimits: Sendable {
  /// For the cache's files, the inbox and the event loop.
  private static let spareDescriptors = 32
  private static let leastConnections = 4

  var connections = 512
  /// For a request's line and headers.
  var headBytes = 16_384
  /// No route reads a body.
  var bodyBytes = 4096
  /// What a client may have sent that is no part of a request yet.
  var unreadBytes = 131_072
  /// What all clients together may leave unread.
  var unsentBytes = 128_000_000
  /// For the whole of a request, from the connection's start or the end of its last reply.
  var timeToAsk = Duration.seconds(10)
  /// For the whole of a reply, and for what a stream has been sent.
  var timeToRead = Duration.seconds(60)
  /// How often a stream gets a comment, so that no proxy takes it for dead.
  var heartbeat = Duration.seconds(25)

  /// With fewer connections if the process may not open that many files.
  init() {
    var files = rlimit()
    guard getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &files) == 0 else { return }
    let available = Int(clamping: files.rlim_cur) - Self.spareDescriptors
    connections = min(connections, max(available, Self.leastConnections))
  }

  /// The other half is left for requests.
  var streams: Int { connections / 2 }
}
