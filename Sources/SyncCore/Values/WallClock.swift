import FoundationEssentials

/// The time of day, passed in so that tests can move it.
package struct WallClock: Sendable {
  package static let system = WallClock { Date() }

  private let read: @Sendable () -> Date

  package init(_ read: @escaping @Sendable () -> Date) {
    self.read = read
  }

  package var now: Date { read() }
}
