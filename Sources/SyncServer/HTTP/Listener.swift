import CSyncEvent
import Glibc
import SyncCore

/// The listening socket. It belongs to the `evhttp` that it is given to, and ends with that.
struct Listener {
  private static let restAfterFailure = Duration.milliseconds(100)

  /// With the port that it has got, and the host as a number.
  let address: ListenAddress
  private let handle: OpaquePointer

  init(on wanted: ListenAddress, for http: OpaquePointer, loop: EventLoop) throws {
    handle = try Self.bind(wanted, loop: loop)
    guard evhttp_bind_listener(http, handle) != nil else {
      evconnlistener_free(handle)
      throw Failure.system(.refused, "listen on \(wanted)")
    }
    evconnlistener_set_error_cb(handle) { handle, _ in Listener.rest(handle) }
    address = Self.address(ofSocket: evconnlistener_get_fd(handle)) ?? wanted
  }

  /// New connections wait in the kernel until `resume`.
  func pause() { evconnlistener_disable(handle) }

  func resume() { evconnlistener_enable(handle) }

  /// A connection that cannot be accepted, as for lack of descriptors, stays in the queue. The loop
  /// would spin on it.
  private static func rest(_ handle: OpaquePointer?) {
    evconnlistener_disable(handle)
    var delay = restAfterFailure.timeValue
    let resume: event_callback_fn = { _, _, handle in evconnlistener_enable(OpaquePointer(handle)) }
    event_base_once(
      evconnlistener_get_base(handle), -1, Int16(EV_TIMEOUT), resume,
      UnsafeMutableRawPointer(handle), &delay)
  }

  private static func bind(_ address: ListenAddress, loop: EventLoop) throws -> OpaquePointer {
    var hints = addrinfo()
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    var found: UnsafeMutablePointer<addrinfo>?
    let code = getaddrinfo(address.host, String(address.port), &hints, &found)
    guard code == 0, let first = found?.pointee else {
      throw Failure(.usage, "cannot listen on \(address): \(String(cString: gai_strerror(code)))")
    }
    defer { freeaddrinfo(found) }

    let options = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE
    guard
      let handle = evconnlistener_new_bind(
        loop.base, nil, nil, options, SOMAXCONN, first.ai_addr, Int32(first.ai_addrlen))
    else { throw Failure.system(.refused, "listen on \(address)") }
    return handle
  }

  private static func address(ofSocket socket: Int32) -> ListenAddress? {
    var storage = sockaddr_storage()
    var length = socklen_t(MemoryLayout<sockaddr_storage>.size)
    var host = [CChar](repeating: 0, count: Int(NI_MAXHOST))
    var port = [CChar](repeating: 0, count: Int(NI_MAXSERV))
    let isKnown = withUnsafeMutablePointer(to: &storage) { storage in
      storage.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
        getsockname(socket, address, &length) == 0
          && getnameinfo(
            address, length, &host, socklen_t(host.count), &port, socklen_t(port.count),
            NI_NUMERICHOST | NI_NUMERICSERV) == 0
      }
    }
    guard isKnown, let number = UInt16(text(port)) else { return nil }
    return ListenAddress(host: text(host), port: number)
  }

  private static func text(_ characters: [CChar]) -> String {
    String(utf8: characters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)))
  }
}
