import FoundationEssentials

/// What is remembered of when a list gets its posts, and of when it was last planned for. It takes
/// the same few bytes for any list.
package struct Rhythm: Sendable, Equatable {
  /// Posts are counted by the quarter of an hour in which they came, in UTC.
  package static let slotCount = 96

  package var postsBySlot = [UInt8](repeating: 0, count: slotCount)
  /// The mean over `watchedTime`.
  package var postsPerDay = 0.0
  package var watchedTime = Duration.zero
  package var lookedAt: Date
  /// When its next request falls. Its due time may be later, as after a failure, but the requests
  /// after that count on from here.
  package var beat: Date?
  /// Its claim on its source's requests. Nil while it has a fixed interval.
  package var weight: Double?

  package init(lookedAt: Date) {
    self.lookedAt = lookedAt
  }
}

/// The weights of some lists that share their source's requests.
package struct Weights: Sendable, Equatable {
  private let sum: Double
  private let count: Int

  package init(sum: Double = 0, count: Int = 0) {
    self.sum = sum
    self.count = count
  }

  package var mean: Double { sum / Double(count) }

  package func adding(_ weight: Double?) -> Weights {
    guard let weight else { return self }
    return Weights(sum: sum + weight, count: count + 1)
  }

  package func removing(_ weight: Double?) -> Weights {
    guard let weight else { return self }
    guard count > 1, sum > weight else { return Weights() }
    return Weights(sum: sum - weight, count: count - 1)
  }
}
