import FoundationEssentials
import SyncCore
import SyncStore

/// The pauses that responses have earned in this process. They hold from that instant: for the
/// requests that are already waiting for a connection, and while the store is still writing.
struct RecentPauses {
  private struct Item {
    let pause: Pause
    let earnedAt: FetchNumber
  }

  private var items: [Pause.Subject: Item] = [:]

  var isEmpty: Bool { items.isEmpty }

  func pauses(on subjects: [Pause.Subject], earnedAfter start: FetchNumber = .unknown) -> [Pause] {
    subjects.compactMap { items[$0] }.filter { $0.earnedAt > start }.map(\.pause)
  }

  /// A URL that is gone is left to the store, where `clear` can lift it.
  mutating func add(_ pause: Pause, at now: Date) {
    guard pause.cause != .gone else { return }
    if let earlier = items[pause.subject]?.pause, !pause.replaces(earlier, at: now) { return }
    items[pause.subject] = Item(pause: pause, earnedAt: .next())
  }

  mutating func removeEnded(at now: Date) {
    items = items.filter { $0.value.pause.end > .at(now) }
  }
}
