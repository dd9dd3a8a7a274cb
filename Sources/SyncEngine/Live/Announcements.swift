import SyncSources
import Synchronization

/// What a source's streams have announced, and the worker has not acted on yet.
final class Announcements: Sendable {
  struct Pending {
    /// The latest order of each list, by its key.
    var orders: [String: [String]] = [:]
    var changedIDs: Set<String> = []
  }

  private static let changedLimit = 10_000

  /// Ticks when there is something to take.
  let ticks: AsyncStream<Void>
  private let ticker: AsyncStream<Void>.Continuation
  private let pending = Mutex(Pending())

  init() {
    let stream = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    ticks = stream.stream
    ticker = stream.continuation
  }

  func add(_ update: LiveStream.Update) {
    pending.withLock { pending in
      switch update {
      case .order(let list, let ids):
        pending.orders[list] = ids
      case .changed(let ids):
        pending.changedIDs.formUnion(ids.prefix(Self.changedLimit - pending.changedIDs.count))
      }
    }
    ticker.yield()
  }

  func take() -> Pending {
    pending.withLock { exchange(&$0, with: Pending()) }
  }
}
