import CSyncEvent
import SyncCore

/// libevent's loop. All of the server runs on the thread that calls `run`.
final class EventLoop {
  let base: OpaquePointer

  init() throws {
    var failure: Failure { .system(.refused, "start an event loop") }
    guard let config = event_config_new() else { throw failure }
    defer { event_config_free(config) }
    // evhttp turns reading and writing on and off for each request. This halves the system calls
    // for that, and is safe since no descriptor here is ever duplicated.
    event_config_set_flag(config, Int32(EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST.rawValue))
    guard let base = event_base_new_with_config(config) else { throw failure }
    self.base = base
  }

  deinit { event_base_free(base) }

  /// Returns after `stop`.
  func run() throws {
    guard event_base_dispatch(base) >= 0 else { throw Failure.system(.refused, "wait for events") }
  }

  func stop() { event_base_loopbreak(base) }
}
