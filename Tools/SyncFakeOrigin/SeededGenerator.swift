import SyncCore

/// Random numbers that a seed repeats.
package struct SeededGenerator: RandomNumberGenerator, Sendable {
  private var state = Checksum()

  package init(seed: Int) { state.add(seed) }

  package mutating func next() -> UInt64 {
    state.add(1)
    return UInt64(truncatingIfNeeded: state.value)
  }

  package mutating func int(_ range: ClosedRange<Int>) -> Int {
    Int.random(in: range, using: &self)
  }
  package mutating func fraction() -> Double { Double.random(in: 0...1, using: &self) }
  package mutating func chance(_ probability: Double) -> Bool { fraction() < probability }
}
