import CSyncEvent
import SyncCore

/// evhttp, held within `ServerLimits`. Whenever room runs out, the client that has kept the server
/// waiting longest loses its connection, so that nobody else has to wait.
final class HTTPServer {
  private static let timeToStop = Duration.seconds(1)

  var respond: (Request) -> Reply = { _ in Reply(.unavailable, json: .null) }

  private let loop: EventLoop
  private let limits: ServerLimits
  private let handle: OpaquePointer
  private let listener: Listener
  private let stopTimer: Event
  /// By their `bufferevent`.
  private var connections: [OpaquePointer: Connection] = [:]
  private var isStopping = false

  init(on address: ListenAddress, loop: EventLoop, limits: ServerLimits) throws {
    self.loop = loop
    self.limits = limits
    stopTimer = try Event.timer(on: loop)
    stopTimer.action = loop.stop
    guard let handle = evhttp_new(loop.base) else {
      throw Failure.system(.refused, "start the server")
    }
    do {
      listener = try Listener(on: address, for: handle, loop: loop)
    } catch {
      evhttp_free(handle)
      throw error
    }
    self.handle = handle
    configure()
  }

  deinit { evhttp_free(handle) }

  var address: ListenAddress { listener.address }
  var streamCount: Int { connections.values.count(where: \.isStream) }

  /// Sends to every stream.
  func broadcast(_ bytes: [UInt8]) {
    for connection in connections.values { connection.stream(bytes) }
    keepWithinUnsentBytes()
  }

  /// Stops the loop once the replies that are under way have been sent, or after a second.
  func stop() {
    guard !isStopping else { return }
    isStopping = true
    listener.pause()
    stopTimer.schedule(after: connections.isEmpty ? .zero : Self.timeToStop)
    for connection in Array(connections.values) { connection.finish() }
  }

  private func configure() {
    evhttp_set_max_headers_size(handle, limits.headBytes)
    evhttp_set_max_body_size(handle, limits.bodyBytes)
    // The routes refuse the wrong ones, and say which are right.
    evhttp_set_allowed_methods(handle, .max)
    evhttp_set_default_content_type(handle, nil)
    evhttp_set_bevcb(
      handle,
      { _, context in
        var buffers: OpaquePointer?
        withObject(at: context) { (self: HTTPServer) in buffers = self.accept()?.buffers }
        return buffers
      }, context(self))
    evhttp_set_gencb(
      handle,
      { request, context in
        guard let request else { return }
        withObject(at: context) { (self: HTTPServer) in self.answer(request) }
      }, context(self))
  }

  private func accept() -> Connection? {
    if connections.count >= limits.connections {
      // Until the descriptor is free again.
      listener.pause()
      connectionToGiveUp?.drop()
    }
    // This fails only for lack of memory, and `answer` then refuses the request.
    guard let connection = try? Connection(on: loop, limits: limits) else { return nil }
    connection.onClose = { [weak self] in self?.forget($0) }
    connections[connection.buffers] = connection
    return connection
  }

  /// The oldest of those that await a request, or of those that send a reply, whichever are more. So
  /// a crowd of idlers cannot end a download, nor a crowd that never reads shut out a newcomer.
  private var connectionToGiveUp: Connection? {
    let idle = connections.values.filter(\.isAwaitingRequest)
    let sending = connections.values.filter { !$0.isAwaitingRequest && !$0.isStream }
    return (idle.count >= sending.count ? idle : sending).min { $0.since < $1.since }
  }

  private func forget(_ connection: Connection) {
    connections[connection.buffers] = nil
    if !isStopping {
      if connections.count == limits.connections { listener.resume() }
    } else if connections.isEmpty {
      stopTimer.schedule(after: .zero)
    }
  }

  private func answer(_ request: OpaquePointer) {
    let buffers = evhttp_connection_get_bufferevent(evhttp_request_get_connection(request))
    guard let connection = buffers.flatMap({ connections[$0] }) else {
      // It was closed with this request still unread.
      return evhttp_send_error(request, Reply.Status.unavailable.rawValue, nil)
    }
    let reply = Request.hasUnreadBody(request) ? .toUnreadBody : respond(Request(request))
    let largeBody = largeBody(of: reply)
    connection.send(reply, largeBody: largeBody, for: request)
    if largeBody != nil { keepWithinUnsentBytes() }
  }

  private func largeBody(of reply: Reply) -> LargeBody? {
    guard reply.body.count >= LargeBody.leastSize else { return nil }
    let inUse = connections.values.compactMap(\.largeBody).unique(by: ObjectIdentifier.init)
    return inUse.first { $0.equals(reply.body) } ?? LargeBody(reply.body)
  }

  /// The newest replies stay as far as they fit, and the very newest does however large it is.
  private func keepWithinUnsentBytes() {
    let senders = connections.values.filter { $0.largeBody != nil || $0.backlog > 0 }
    var keptBodies: Set<ObjectIdentifier> = []
    var keptBytes = 0
    for connection in senders.sorted(by: { $0.since > $1.since }) {
      // A body that several connections share counts for the newest of them.
      let body = connection.largeBody.flatMap {
        keptBodies.contains(ObjectIdentifier($0)) ? nil : $0
      }
      let size = body?.size ?? connection.backlog
      if size == 0 || keptBytes == 0 || keptBytes + size <= limits.unsentBytes {
        if let body { keptBodies.insert(ObjectIdentifier(body)) }
        keptBytes += size
      } else {
        connection.abandonReply()
      }
    }
  }
}

extension Reply {
  /// The connection ends with it, since that body would be taken for the next request.
  fileprivate static var toUnreadBody: Reply {
    var reply = Reply(.badRequest, json: ["error": "a request with this method may have no body"])
    reply.headers["Connection"] = "close"
    return reply
  }
}
