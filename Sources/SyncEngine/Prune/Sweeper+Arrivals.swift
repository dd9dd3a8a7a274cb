import SyncCore
import SyncStore

// What lists remember of the entries that they have had.
extension Sweeper {
  /// `max_size` has room for the memory of one deleted entry in each so many bytes.
  private static let bytesPerMemory = 1000

  func forgetArrivals(for reason: ArrivalTable.Reason, sparing count: Int = 0) async throws {
    let places = try await store.read { try $0.arrivals.places(for: reason, sparing: count) }
    try await store.writeInSteps(places) { tables, places in
      try tables.arrivals.forget(places, for: reason)
    }
  }

  /// This reads all of them, so it is done once a day. One that has ended counts for nothing until then.
  func forgetOldArrivals() async throws {
    guard try await hasCome(.nextForgetting) else { return }
    try await forgetArrivals(for: .ended(at: trustedTime))
    try await forgetExcessArrivals()
    try await store.write(makesRoom: true) { [trustedTime] in
      try $0.settings.set(.nextForgetting, to: trustedTime + Self.longestTimeBetweenExpiries)
    }
  }

  func forgetExcessArrivals() async throws {
    let maxSize = try await store.read { try $0.settings.maxSize }
    try await forgetArrivals(for: .lackOfRoom, sparing: maxSize / Self.bytesPerMemory)
  }
}
