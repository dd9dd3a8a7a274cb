import Glibc
import SyncCore
import SyncFakeOrigin
import Synchronization

/// Holds the requests of a route until enough of them are there at once, to show that they were sent in parallel.
package final class Meeting: Sendable {
  private let missing: Mutex<Int>

  package init(of count: Int) { missing = Mutex(count) }

  package var missingCount: Int { missing.current }

  /// Returns false if the others have not come within twenty seconds.
  package func attend() -> Bool {
    missing.withLock { $0 -= 1 }
    let deadline = ContinuousClock.now + .seconds(20)
    while missing.current > 0, .now < deadline { usleep(1000) }
    return missing.current <= 0
  }
}
