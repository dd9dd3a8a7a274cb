import CSyncEvent
import Glibc
import SyncCore

/// Something that the loop waits for, as long as this is kept.
final class Event {
  /// Runs on the loop.
  var action: () -> Void = {}

  /// The loop must outlive its events.
  private let loop: EventLoop
  private var handle: OpaquePointer?

  private init(on loop: EventLoop, descriptor: Int32, flags: Int32) throws {
    self.loop = loop
    handle = event_new(loop.base, descriptor, Int16(flags), Self.callback, context(self))
    guard handle != nil else { throw Failure.system(.refused, "make an event") }
  }

  deinit {
    if let handle { event_free(handle) }
  }

  /// It does nothing until it is scheduled.
  static func timer(on loop: EventLoop) throws -> Event {
    try Event(on: loop, descriptor: -1, flags: 0)
  }

  static func signal(_ number: Int32, on loop: EventLoop) throws -> Event {
    try Event(on: loop, descriptor: number, flags: EV_SIGNAL | EV_PERSIST).started()
  }

  static func readable(_ descriptor: Int32, on loop: EventLoop) throws -> Event {
    try Event(on: loop, descriptor: descriptor, flags: EV_READ | EV_PERSIST).started()
  }

  var isScheduled: Bool { event_pending(handle, Int16(EV_TIMEOUT), nil) != 0 }

  /// This takes the place of any earlier time.
  func schedule(after delay: Duration) {
    var time = delay.timeValue
    event_add(handle, &time)
  }

  func cancel() { event_del(handle) }

  private func started() throws -> Event {
    guard event_add(handle, nil) == 0 else { throw Failure.system(.refused, "wait for an event") }
    return self
  }

  private static var callback: event_callback_fn {
    { _, _, context in withObject(at: context) { (event: Event) in event.action() } }
  }
}
