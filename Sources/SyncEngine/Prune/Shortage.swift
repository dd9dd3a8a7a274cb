import SyncCore
import SyncStore

/// The lists that are left out for `max_size`, and what to do about it.
struct Shortage: Sendable {
  static let cause = Failure(.noRoom, "left out to stay within limits.max_size")

  let listNames: [String]
  let failure: Failure

  /// Nil if every list has its place.
  init?(in tables: Tables) throws {
    let leftOut = try tables.lists.leftOut()
    guard !leftOut.isEmpty else { return nil }
    let occupancy = try Occupancy(of: tables)
    let present = ByteCount.brief(occupancy.limit.maxSize)
    let sufficient = ByteCount.brief(occupancy.sufficientSize(for: leftOut))
    listNames = leftOut.map(\.name)
    failure = Failure(.noRoom, "\(Self.cause) (\(present)); \(sufficient) would do")
  }
}

extension Store {
  /// Also gives the lists that are left out the present figures as their error.
  func noteShortage() async throws -> Shortage? {
    guard let shortage = try await read(Shortage.init(in:)) else { return nil }
    try await write(makesRoom: true) {
      try $0.lists.setReasonOfLeftOut(shortage.failure.description)
    }
    return shortage
  }
}
