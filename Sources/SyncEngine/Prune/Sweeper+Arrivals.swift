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

  func forgetExcessArrivals() async throws {
    let maxSize = try await store.read { try $0.settings.maxSize }
    try await forgetArrivals(for: .lackOfRoom, sparing: maxSize / Self.bytesPerMemory)
  }
}
