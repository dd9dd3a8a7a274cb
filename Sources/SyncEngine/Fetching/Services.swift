import SyncCore
import SyncHTTP

/// What all jobs of a worker share.
package final class Services: Sendable {
  package static let userAgent = "syncworker/\(productVersion)"

  package let store: Store
  let transport: Transport
  /// Caps the connections of each source to each host.
  let hosts = Gate()
  /// Grows with each pause that this process saves, so that requests need not look for pauses while there are none.
  let pauseCount = Locked(0)
  let requestCount = Locked(0)
  /// A number from 0 to 1.
  let jitter: @Sendable () -> Double

  package init(store: Store, transport: Transport, jitter: @escaping @Sendable () -> Double = { .random(in: 0...1) }) {
    (self.store, self.transport, self.jitter) = (store, transport, jitter)
  }

  var clock: WallClock { store.clock }
  var log: Log { store.log }
}
