/// What one job holds of the byte budget.
///
/// A body counts while it is being dealt with, and then until the job ends, for the entries that it
/// has become. But a job that is waiting holds nothing that it is done with: it might be waiting
/// for a slow server, or for the very room that it holds.
@Loop final class BodyAccount {
  /// The size of the bodies that the job is done with, and that still count.
  private(set) var heldBytes = 0
  /// The bodies that the job is keeping back for a later commit.
  var unsavedBytes = 0 {
    didSet { budget.unsavedBytes += unsavedBytes - oldValue }
  }
  private let budget: ByteBudget
  private var settled: [Permit] = []
  private var waitingCount = 0

  init(_ budget: ByteBudget) {
    self.budget = budget
  }

  /// Whether it had better commit those now, since it may have to wait and many jobs do the same.
  var shouldSave: Bool { unsavedBytes > 0 && budget.hasTooMuchUnsaved }

  /// To be put around each wait for a server or for the budget.
  func waiting<Value>(_ body: () async throws -> Value) async rethrows -> Value {
    releaseSettled()
    waitingCount += 1
    defer { waitingCount -= 1 }
    return try await body()
  }

  /// Waits until a body may be in memory. It has to be settled afterwards.
  func admit(bodyOf size: Int) async throws -> Permit {
    try await waiting { try await budget.take(size) }
  }

  /// Notes that a body has been dealt with.
  func settle(_ charge: Permit?) {
    guard let charge else { return }
    guard waitingCount == 0 else { return charge.release() }
    settled.append(charge)
    heldBytes += charge.amount
  }

  func close() {
    releaseSettled()
    unsavedBytes = 0
  }

  private func releaseSettled() {
    for permit in exchange(&settled, with: []) { permit.release() }
    heldBytes = 0
  }

}
