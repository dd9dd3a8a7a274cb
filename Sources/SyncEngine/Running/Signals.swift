import Dispatch
import Glibc
import SyncCore
import Synchronization

/// Notes what signals ask of the daemon, for as long as this is kept.
final class Signals {
  private final class Wishes: Sendable {
    let reload = Atomic(false)
    /// Set once the daemon is to stop. It ends the process if that takes too long.
    let stop = Mutex<Alarm?>(nil)
  }

  /// Ending in the middle of a write is safe, so a stop never has to wait long for one.
  private static let timeToStop = Duration.milliseconds(1500)

  private let wishes = Wishes()
  private let sources: [any DispatchSourceSignal]

  init(wake: @escaping @Sendable () -> Void) {
    sources = signalSources(for: [SIGTERM, SIGINT, SIGHUP]) { [wishes] number in
      Self.note(number, in: wishes)
      wake()
    }
  }

  deinit {
    for source in sources { source.cancel() }
  }

  var isStopWanted: Bool { wishes.stop.withLock { $0 != nil } }

  func takeReloadWish() -> Bool { wishes.reload.exchange(false, ordering: .relaxed) }

  private static func note(_ number: Int32, in wishes: Wishes) {
    guard number != SIGHUP else { return wishes.reload.store(true, ordering: .relaxed) }
    wishes.stop.withLock { alarm in
      guard alarm == nil else { return }
      alarm = Alarm(after: timeToStop) {
        // Other alarms have to ring meanwhile.
        detachThread {
          Stopping.waitForDelays()
          _exit(0)
        }
      }
    }
  }
}
