import SyncCore
import SyncHTTP

/// What all jobs of a worker share.
package final class Services: Sendable {
  /// What the requests to one host share.
  struct Host {
    /// Caps the connections of each source, by its name and its limit.
    var lanes: [String: (limit: Int, lane: Lane)] = [:]
    var brake = Brake()
  }

  package static let userAgent = "syncworker/\(productVersion)"

  package let store: Store
  let transport: Transport
  let imageTurns = Gate()
  /// Grows with each pause that this process saves, so that requests need not look for pauses while there are none.
  let pauseCount = Locked(0)
  let requestCount = Locked(0)
  /// A number from 0 to 1.
  let jitter: @Sendable () -> Double
  private let hosts = Locked([String: Host]())

  package init(
    store: Store, transport: Transport,
    jitter: @escaping @Sendable () -> Double = { .random(in: 0...1) }
  ) {
    (self.store, self.transport, self.jitter) = (store, transport, jitter)
  }

  var clock: WallClock { store.clock }
  var log: Log { store.log }

  func route(to origin: String, for source: ConfiguredSource) -> (lane: Lane, brake: Brake) {
    hosts.withLock { hosts in
      if let host = hosts[origin], let own = host.lanes[source.name],
        own.limit == source.connections
      {
        return (own.lane, host.brake)
      }
      // Images come from ever new hosts.
      if hosts.count > 4096 { hosts = [:] }
      let lane = Lane(limit: source.connections)
      hosts[origin, default: Host()].lanes[source.name] = (source.connections, lane)
      return (lane, hosts[origin]?.brake ?? Brake())
    }
  }

  /// A 429 has been dealt with, and from here on the pause that it has led to is what holds requests back.
  func releaseBrake(on origin: String) { hosts.withLock { $0[origin]?.brake = Brake() } }
}
