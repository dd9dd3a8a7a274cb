import Glibc
import SyncCore
import Synchronization

/// A small HTTP/1.1 server on loopback that answers as Hacker News and YouTube do, for the tests and the demo.
package final class Origin: Sendable {
  package typealias Handler = @Sendable (Request) -> Reply

  package let url: String
  package let hackerNews = Mutex(FakeHackerNews())
  package let youTube = Mutex(FakeYouTube())
  package let log = Mutex([Request]())
  /// Sees each request first, and may answer it.
  package let interceptor = Mutex<(@Sendable (Request) -> Reply?)?>(nil)
  /// For the `Date` of its replies. They have none without one.
  package let clock = Mutex<WallClock?>(.system)
  private let routes = Mutex([String: Handler]())
  private let sockets = Mutex((all: Set<Int32>(), isClosed: false))
  private let keepsLog: Bool

  package init(address: String = "127.0.0.1", keepsLog: Bool = true) throws {
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var local = sockaddr_in()
    local.sin_family = sa_family_t(AF_INET)
    inet_pton(AF_INET, address, &local.sin_addr)
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isListening = withUnsafeMutablePointer(to: &local) { local in
      local.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(listener, $0, size) == 0 && listen(listener, 1024) == 0
          && getsockname(listener, $0, &size) == 0
      }
    }
    guard isListening else { throw Failure.system(.unreachable, "listen on \(address)") }
    url = "http://\(address):\(UInt16(bigEndian: local.sin_port))"
    self.keepsLog = keepsLog
    serve(listener) { [self] in
      while case let client = accept(listener, nil, nil), client >= 0 {
        // A program that a test starts would inherit it, and have one descriptor less.
        _ = fcntl(client, F_SETFD, FD_CLOEXEC)
        serve(client) { [self] in converse(with: Peer(socket: client)) }
      }
    }
  }

  /// The open connections.
  package var connectionCount: Int { sockets.withLock { $0.all.count - 1 } }

  package func close() {
    sockets.withLock { sockets in
      sockets.isClosed = true
      for socket in sockets.all { shutdown(socket, Int32(SHUT_RDWR)) }
    }
  }

  /// A route wins over the two services. A path that ends in `*` is a prefix.
  package func route(_ path: String, _ handler: Handler?) { routes.withLock { $0[path] = handler } }

  package func route(_ path: String, reply: Reply) { route(path) { _ in reply } }

  /// Serves a body with an ETag, and a 304 when that is echoed.
  package func serve(_ path: String, _ body: String, headers: [String: String] = [:]) {
    route(path) { Reply(body, headers: headers).conditional(on: $0) }
  }

  package func requests(_ prefix: String = "") -> [Request] {
    log.current.filter { $0.path.hasPrefix(prefix) }
  }

  /// The requests so far, which are then forgotten.
  @discardableResult
  package func takeRequests() -> [Request] { log.withLock { exchange(&$0, with: []) } }

  private func serve(_ socket: Int32, _ work: @escaping @Sendable () -> Void) {
    sockets.withLock {
      if $0.isClosed { shutdown(socket, Int32(SHUT_RDWR)) } else { $0.all.insert(socket) }
    }
    detachThread { [self] in
      work()
      sockets.withLock { _ = $0.all.remove(socket) }
      Glibc.close(socket)
    }
  }

  private func converse(with peer: Peer) {
    var isKept = false
    while var request = peer.readRequest() {
      request.isOnKeptConnection = exchange(&isKept, with: true)
      var reply = interceptor.current?(request) ?? answer(request)
      if reply.headers["Date"] == nil {
        reply.headers["Date"] = clock.current?.now.formatted(utc: "%a, %d %b %Y %T GMT")
      }
      request.status = reply.status
      if keepsLog { log.withLock { $0.append(request) } }
      guard peer.send(reply) else { return }
    }
  }

  private func answer(_ request: Request) -> Reply {
    let route = routes.withLock { routes in
      routes[request.path]
        ?? routes.first { $0.key.hasSuffix("*") && request.path.hasPrefix($0.key.dropLast()) }?
        .value
    }
    if let route { return route(request) }
    if request.path.hasPrefix("/v0/") { return FakeHackerNews.answer(request, at: self) }
    return youTube.withLock { $0.answer(request) }
  }
}
