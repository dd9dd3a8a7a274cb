import SyncCore
import SyncHTTP
import SyncStore

/// What all jobs share. It outlasts a reload of the config.
@Loop package final class Services {
  let store: Store
  let client: HTTPClient
  let decoders = DecoderPool()
  let commandTurns = KeyedSemaphore<Bool>()
  let bodyBudget = ByteBudget()
  let spool: Spool
  let robots: RobotsKeeper
  let clock: WallClock
  let log: Log
  /// A number from 0 to 1.
  let jitter: () -> Double
  /// Whether what goes with entries, such as their images, is fetched. A trial does without.
  package var prefetches = true

  package init(
    store: Store, client: HTTPClient, clock: WallClock, log: Log,
    jitter: @escaping () -> Double = { .random(in: 0...1) }
  ) {
    self.store = store
    self.client = client
    self.clock = clock
    self.log = log
    self.jitter = jitter
    spool = Spool(folder: store.layout.spool)
    robots = RobotsKeeper(store: store, client: client, decoders: decoders, clock: clock)
  }
}
