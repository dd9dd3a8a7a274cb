import FoundationEssentials
import SyncCore
import SyncStore

/// The pauses that hosts have earned in this process. They hold from the instant of their 429: for
/// the requests that are already waiting for a connection, and while the store is still writing.
struct RecentPauses {
  struct Item {
    let pause: Pause
    let earnedAt: FetchNumber
  }

  private var items: [Pause.Subject: Item] = [:]

  func pause(on host: Pause.Subject) -> Item? { items[host] }

  mutating func add(_ pause: Pause, at now: Date) {
    items = items.filter { $0.value.pause.end > .at(now) }
    if let earlier = items[pause.subject]?.pause, !pause.replaces(earlier) { return }
    items[pause.subject] = Item(pause: pause, earnedAt: .next())
  }
}
