import Glibc
import SyncCore

/// A connection to a server on loopback, which sends just the bytes that a test gives it.
package final class Client {
  package struct Response {
    package let status: Int
    /// By their names in lower case.
    package let headers: [String: String]
    package var body: [UInt8] = []

    package var text: String { String(utf8: body) }
    package var json: JSON { JSON(text: text) ?? .null }
  }

  /// A read fails after this long, so that no test hangs.
  private static let patience = timeval(tv_sec: 60, tv_usec: 0)

  private let socket: Int32
  private let port: UInt16
  private var unread: [UInt8] = []
  private var unreadEvents: [JSON] = []

  package init(port: UInt16) throws {
    self.port = port
    socket = Glibc.socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var patience = Self.patience
    for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
      setsockopt(socket, SOL_SOCKET, option, &patience, socklen_t(MemoryLayout<timeval>.size))
    }
    var server = sockaddr_in()
    server.sin_family = sa_family_t(AF_INET)
    server.sin_port = port.bigEndian
    inet_pton(AF_INET, "127.0.0.1", &server.sin_addr)
    let result = withUnsafePointer(to: server) { server in
      server.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        connect(socket, $0, socklen_t(MemoryLayout<sockaddr_in>.size))
      }
    }
    guard result == 0 else { throw Failure.system(.unreachable, "connect to port \(port)") }
  }

  deinit { close(socket) }

  /// Whether the server has closed its end, whatever is still to be read.
  package var isClosed: Bool {
    let peerHangUp: Int16 = 0x2000
    var watched = pollfd(fd: socket, events: peerHangUp, revents: 0)
    return poll(&watched, 1, 0) > 0
  }

  /// Returns false once the server has closed the connection.
  @discardableResult
  package func send(_ text: String) -> Bool {
    Glibc.send(socket, text, text.utf8.count, Int32(MSG_NOSIGNAL)) == text.utf8.count
  }

  /// Sends digits with no pause until the server closes, and returns how many it has sent.
  package func flood(upTo limit: Int) -> Int {
    let digits = [UInt8](repeating: UInt8(ascii: "0"), count: 65536)
    var sent = 0
    while sent < limit, !isClosed {
      sent += max(0, Glibc.send(socket, digits, digits.count, Int32(MSG_NOSIGNAL | MSG_DONTWAIT)))
    }
    return sent
  }

  /// Closes this half of the connection.
  package func finishSending() { shutdown(socket, Int32(SHUT_WR)) }

  package func skip(_ count: Int) throws { _ = try take(count) }

  package func start(
    _ method: String, _ target: String, headers: [String: String] = [:], body: String = ""
  ) {
    let usual = ["Host": "127.0.0.1:\(port)", "Content-Length": String(body.utf8.count)]
    let fields = usual.merging(headers) { _, new in new }.map { "\($0): \($1)\r\n" }
    send("\(method) \(target) HTTP/1.1\r\n\(fields.joined())\r\n\(body)")
  }

  /// The body of a stream is left to `nextChunk` or `nextEvent`.
  package func ask(
    _ method: String, _ target: String, headers: [String: String] = [:], body: String = ""
  ) throws -> Response {
    start(method, target, headers: headers, body: body)
    return try response(hasBody: method != "HEAD")
  }

  package func response(hasBody: Bool = true) throws -> Response {
    let status = try line().words.dropFirst().first.flatMap { Int($0) }
    var headers: [String: String] = [:]
    while let field = try line().nonEmpty {
      let (name, value) = field.cut(at: ":")
      headers[name.asciiLowercased] = value?.trimmed
    }
    let length = hasBody ? headers["content-length"].flatMap { Int($0) } : nil
    return Response(status: status ?? 0, headers: headers, body: try take(length ?? 0))
  }

  /// Nil at the proper end of a stream.
  package func nextChunk() throws -> String? {
    let chunk = try take(Int(try line(), radix: 16) ?? 0)
    _ = try line()
    return String(utf8: chunk).nonEmpty
  }

  package func nextEvent() throws -> JSON? {
    while unreadEvents.isEmpty, let chunk = try nextChunk() {
      unreadEvents = chunk.parts("\n").compactMap {
        $0.after(prefix: "data: ").flatMap(JSON.init(text:))
      }
    }
    return unreadEvents.isEmpty ? nil : unreadEvents.removeFirst()
  }

  private func line() throws -> String {
    while true {
      if let length = unread[...].offset(of: "\r\n") {
        return String(utf8: try take(length + 2).dropLast(2))
      }
      try receive()
    }
  }

  private func take(_ count: Int) throws -> [UInt8] {
    while unread.count < count { try receive() }
    defer { unread.removeFirst(count) }
    return Array(unread.prefix(count))
  }

  private func receive() throws {
    var chunk = [UInt8](repeating: 0, count: 65536)
    let count = recv(socket, &chunk, chunk.count, 0)
    guard count > 0 else { throw Failure(.unavailable, "the server has closed, or says nothing") }
    unread += chunk.prefix(count)
  }
}
