import SyncCore

/// Bounds the bodies that are being decoded or are waiting for their commit, and with them the
/// memory of a refresh. Small bodies have a budget of their own, so they never wait for large ones.
///
/// A body takes its part only once it has arrived, so no server can hold any.
@Loop final class ByteBudget {
  @Loop private final class Lane {
    private let capacity: Int
    private var used = 0
    private var waiters: ArraySlice<(bytes: Int, turn: Promise<Void>)> = []

    init(capacity: Int) {
      self.capacity = capacity
    }

    func take(_ bytes: Int) async throws -> Permit {
      if waiters.isEmpty, hasRoom(for: bytes) {
        used += bytes
      } else {
        let turn = Promise<Void>()
        waiters.append((bytes, turn))
        try await turn.value()
      }
      return Permit(amount: bytes) { [self] in giveBack(bytes) }
    }

    /// A body that is larger than the whole lane has it to itself.
    private func hasRoom(for bytes: Int) -> Bool { used == 0 || used + bytes <= capacity }

    private func giveBack(_ bytes: Int) {
      used -= bytes
      while let next = waiters.first, hasRoom(for: next.bytes) {
        waiters.removeFirst()
        if next.turn.resolve(.success(())) { used += next.bytes }
      }
    }
  }

  private static let largestSmallBody = 500_000
  private static let mostUnsavedBytes = 8_000_000

  /// The bodies that all jobs are keeping back for a later commit.
  var unsavedBytes = 0
  private let small = Lane(capacity: 8_000_000)
  private let large = Lane(capacity: 16_000_000)

  var hasTooMuchUnsaved: Bool { unsavedBytes > Self.mostUnsavedBytes }

  func take(_ bytes: Int) async throws -> Permit {
    try await (bytes <= Self.largestSmallBody ? small : large).take(bytes)
  }
}
