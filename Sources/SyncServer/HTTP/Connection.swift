import CSyncEvent
import Glibc
import SyncCore

/// One client's connection, with the deadline for whatever the server waits for from it.
///
/// evhttp 2.1 tells nothing of a connection until a whole request has come, not even its end. But
/// it lets us make the connection's `bufferevent`. This keeps a reference to that, so its socket is
/// always ours to shut down.
final class Connection {
  private enum State: Equatable {
    case awaitingRequest
    case sending
    /// With the `evhttp_request`.
    case streaming(OpaquePointer)
    case closed
  }

  /// libevent's default of 16 KB would cost a turn of the loop for each such piece.
  private static let longestWrite = 1 << 20

  let buffers: OpaquePointer
  /// When it began what it is doing now.
  private(set) var since = ContinuousClock.now
  /// That of the reply that it is sending.
  private(set) var largeBody: LargeBody?
  var onClose: (Connection) -> Void = { _ in }

  private let limits: ServerLimits
  private let deadline: Event
  private var inputWatch: OpaquePointer?
  /// The `evhttp_connection`, from the first request on.
  private var handle: OpaquePointer?
  private var state = State.awaitingRequest
  private var isLastReply = false
  /// Whether it is about to be closed, whatever happens first.
  private var isDropped = false

  init(on loop: EventLoop, limits: ServerLimits) throws {
    deadline = try Event.timer(on: loop)
    let options = Int32(BEV_OPT_CLOSE_ON_FREE.rawValue)
    guard let buffers = bufferevent_socket_new(loop.base, -1, options) else {
      throw Failure.system(.refused, "make a connection's buffers")
    }
    self.buffers = buffers
    self.limits = limits
    bufferevent_incref(buffers)
    bufferevent_set_max_single_write(buffers, Self.longestWrite)
    watchInput()
    deadline.action = { [weak self] in self?.close() }
    enter(.awaitingRequest, within: limits.timeToAsk)
  }

  deinit {
    if let handle { evhttp_connection_set_closecb(handle, nil, nil) }
    if let inputWatch { evbuffer_remove_cb_entry(bufferevent_get_input(buffers), inputWatch) }
    bufferevent_decref(buffers)
  }

  var isStream: Bool {
    if case .streaming = state { true } else { false }
  }

  var isAwaitingRequest: Bool { state == .awaitingRequest }

  /// What a stream has not read yet.
  var backlog: Int { isStream ? evbuffer_get_length(bufferevent_get_output(buffers)) : 0 }

  // MARK: Sending

  /// `largeBody` has the same bytes as the reply.
  func send(_ reply: Reply, largeBody: LargeBody?, for request: OpaquePointer) {
    if handle == nil { adopt(evhttp_request_get_connection(request)) }
    let fields = evhttp_request_get_output_headers(request)
    for (name, value) in reply.headers { evhttp_add_header(fields, name, value) }
    evhttp_request_set_on_complete_cb(
      request, { _, context in withObject(at: context) { (self: Connection) in self.didSend() } },
      context(self))

    let output = evhttp_request_get_output_buffer(request)
    if evhttp_request_get_command(request) == EVHTTP_REQ_HEAD {
      // evhttp would send a body for HEAD too.
      let hasLength = reply.status != .notModified && !reply.isStream
      if hasLength { evhttp_add_header(fields, "Content-Length", String(reply.body.count)) }
    } else if reply.isStream {
      return startStream(with: reply, for: request)
    } else if let largeBody {
      self.largeBody = largeBody
      largeBody.append(to: output)
    } else {
      evbuffer_add(output, reply.body, reply.body.count)
    }
    enter(.sending, within: limits.timeToRead)
    evhttp_send_reply(request, reply.status.rawValue, nil, nil)
    // A client may close its half once it has asked, and evhttp would then give up on the reply.
    // It reads again when it has sent that.
    bufferevent_disable(buffers, Int16(EV_READ))
  }

  private func startStream(with reply: Reply, for request: OpaquePointer) {
    // To a client of HTTP/1.0 that wants to keep its connection, evhttp would promise a length.
    evhttp_remove_header(evhttp_request_get_input_headers(request), "Connection")
    enter(.streaming(request), within: limits.timeToRead)
    evhttp_send_reply_start(request, reply.status.rawValue, nil)
    stream(reply.body)
  }

  /// Adds to the reply, if that is a stream.
  func stream(_ bytes: [UInt8]) {
    guard case .streaming(let request) = state, !isDropped, let chunk = evbuffer_new() else {
      return
    }
    defer { evbuffer_free(chunk) }
    if !deadline.isScheduled { deadline.schedule(after: limits.timeToRead) }
    evbuffer_add(chunk, bytes, bytes.count)
    evhttp_send_reply_chunk_with_cb(
      request, chunk,
      { _, context in withObject(at: context) { (self: Connection) in self.didSendChunks() } },
      context(self))
  }

  private func didSend() {
    largeBody = nil
    guard !isLastReply else { return drop() }
    enter(.awaitingRequest, within: limits.timeToAsk)
  }

  private func didSendChunks() {
    if isStream, !isDropped { deadline.cancel() }
  }

  private func enter(_ next: State, within time: Duration) {
    state = next
    since = .now
    if !isDropped { deadline.schedule(after: time) }
  }

  // MARK: Ending

  /// Closes it in the loop's next turn, since evhttp may be at work on it now.
  func drop() {
    // To set the timer again would put it off, and a client that keeps sending would do so for ever.
    guard !isDropped else { return }
    isDropped = true
    deadline.schedule(after: .zero)
  }

  /// Drops it, and frees at once what it has not sent. The loop may answer many more requests before
  /// its next turn.
  func abandonReply() {
    let output = bufferevent_get_output(buffers)
    let atFront: Int32 = 1
    bufferevent_disable(buffers, Int16(EV_WRITE))
    evbuffer_unfreeze(output, atFront)
    evbuffer_drain(output, evbuffer_get_length(output))
    largeBody = nil
    drop()
  }

  /// Closes it once its present reply has been sent. A stream is ended.
  func finish() {
    isLastReply = true
    switch state {
    case .awaitingRequest:
      drop()
    case .streaming(let request):
      enter(.sending, within: limits.timeToRead)
      evhttp_send_reply_end(request)
    case .sending, .closed:
      break
    }
  }

  private func close() {
    if let handle {
      evhttp_connection_free(handle)
    } else {
      // evhttp sees the end of the input, and lets go of its part.
      shutdown(bufferevent_getfd(buffers), Int32(SHUT_RDWR))
    }
    didClose()
  }

  private func didClose() {
    guard state != .closed else { return }
    // If the client has left in mid-reply, evhttp has detached the request, and we must end it.
    if case .streaming(let request) = state, evhttp_request_get_connection(request) == nil {
      evhttp_send_reply_end(request)
    }
    state = .closed
    handle = nil
    deadline.cancel()
    onClose(self)
  }

  // MARK: Setting up

  private func adopt(_ connection: OpaquePointer?) {
    handle = connection
    evhttp_connection_set_closecb(
      connection,
      { _, context in withObject(at: context) { (self: Connection) in self.didClose() } },
      context(self))
    // An event must not wait for the client to acknowledge the one before it.
    var isOn: Int32 = 1
    let size = socklen_t(MemoryLayout<Int32>.size)
    setsockopt(bufferevent_getfd(buffers), Int32(IPPROTO_TCP), TCP_NODELAY, &isOn, size)
  }

  /// evhttp's limits do not cover a chunk's size line, or what comes while it is sending.
  private func watchInput() {
    let check: evbuffer_cb_func = { input, _, context in
      withObject(at: context) { (self: Connection) in
        if evbuffer_get_length(input) > self.limits.unreadBytes { self.drop() }
      }
    }
    inputWatch = evbuffer_add_cb(bufferevent_get_input(buffers), check, context(self))
  }
}
