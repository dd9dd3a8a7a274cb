import FoundationEssentials
import Synchronization

/// Tells which of two fetches began later, so that a slow one cannot overwrite a newer one.
///
/// A process counts up from the microsecond at which it starts. So its numbers follow those of the
/// runs before it, and a clock that jumps in the meantime does not disturb their order.
package struct FetchNumber: Sendable, Hashable, Comparable {
  /// Comes before every fetch.
  package static let unknown = FetchNumber(value: 0)
  private static let counter = Atomic(Int(clamping: Date().timeIntervalSince1970 * 1e6))

  package let value: Int

  private init(value: Int) {
    self.value = value
  }

  /// A number that lies ahead was given out before the clock went back, and says nothing.
  package init(stored: Int) {
    self = stored <= Self.latest.value ? FetchNumber(value: stored) : .unknown
  }

  package static var latest: FetchNumber { FetchNumber(value: counter.load(ordering: .relaxed)) }

  package static func next() -> FetchNumber {
    FetchNumber(value: counter.add(1, ordering: .relaxed).newValue)
  }

  package static func < (left: Self, right: Self) -> Bool { left.value < right.value }
}
