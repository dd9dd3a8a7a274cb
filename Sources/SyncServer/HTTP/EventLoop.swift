import CSyncEvent
import SyncCore

/// libevent's loop. All of the server runs on the thread that calls `run`.
final class EventLoop {
  let base: OpaquePointer

  init() throws {
    guard let base = event_base_new() else { throw Failure.system(.refused, "start an event loop") }
    self.base = base
  }

  deinit { event_base_free(base) }

  /// Returns after `stop`.
  func run() throws {
    guard event_base_dispatch(base) >= 0 else { throw Failure.system(.refused, "wait for events") }
  }

  func stop() { event_base_loopbreak(base) }
}
