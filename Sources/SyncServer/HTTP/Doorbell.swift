import CSyncEvent
import Glibc
import SyncCore

/// Lets another thread wake the loop. Rings that it has not answered yet merge into one.
final class Doorbell: Sendable {
  let descriptor: Int32

  init() throws {
    descriptor = eventfd(0, Int32(EFD_NONBLOCK | EFD_CLOEXEC))
    guard descriptor >= 0 else { throw Failure.system(.refused, "make an event descriptor") }
  }

  deinit { close(descriptor) }

  func ring() { eventfd_write(descriptor, 1) }

  func answer() {
    var rings: eventfd_t = 0
    eventfd_read(descriptor, &rings)
  }
}
