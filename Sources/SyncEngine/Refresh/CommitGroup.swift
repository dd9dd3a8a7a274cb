import SyncCore
import SyncStore

/// Lets the jobs that were started together share transactions, each of which rewrites the same
/// few pages and adds a segment to the search index.
///
/// A write waits until no other job is left to wait for, or there is enough for a transaction, or
/// a short time has passed.
@Loop final class CommitGroup {
  private struct Waiter {
    let change: ListChange
    /// The larger of what it adds to the cache and what it stands for in memory.
    let weight: Int
    let continuation: CheckedContinuation<ListState, any Error>
  }

  private static let longestWait = Duration.milliseconds(200)
  private static let mostWrites = 100
  /// A body becomes about this many times its size, with its entries.
  private static let weightOfBody = 3

  private let store: Store
  private let mostWeight: Int
  /// The jobs that have neither ended nor are waiting here.
  private var workingCount = 0
  private var waiters: ArraySlice<Waiter> = []
  private var weight = 0
  private var alarm: Alarm?
  private var hasWaitedEnough = false
  private var isWriting = false

  init(store: Store, limit: SizeLimit) {
    self.store = store
    mostWeight = limit.bytesPerCommit
  }

  func join() {
    workingCount += 1
  }

  func leave() {
    workingCount -= 1
    writeIfDue()
  }

  /// Returns the list's state afterwards. `heldBytes` is what the job holds of the byte budget.
  ///
  /// A cancellation does not end the wait, or the write could outlast the worker that it is for.
  func commit(_ change: ListChange, heldBytes: Int) async throws -> ListState {
    defer { join() }
    return try await withCheckedThrowingContinuation { continuation in
      let ownWeight = max(change.size, heldBytes * Self.weightOfBody)
      waiters.append(Waiter(change: change, weight: ownWeight, continuation: continuation))
      weight += ownWeight
      leave()
    }
  }

  private var isDue: Bool {
    workingCount == 0 || hasWaitedEnough || weight >= mostWeight || waiters.count >= Self.mostWrites
  }

  private func writeIfDue() {
    guard !waiters.isEmpty else { return }
    guard isDue, !isWriting else { return startAlarm() }
    isWriting = true
    let next = takeNext()
    Loop.start { [self] in
      await write(next)
      isWriting = false
      writeIfDue()
    }
  }

  private func startAlarm() {
    guard alarm == nil else { return }
    alarm = Alarm(after: Self.longestWait) { [weak self] in
      Loop.start { [weak self] in
        guard let self, alarm != nil else { return }
        hasWaitedEnough = true
        writeIfDue()
      }
    }
  }

  private func takeNext() -> [Waiter] {
    var next: [Waiter] = []
    let weightBefore = weight
    while next.count < Self.mostWrites, next.isEmpty || weightBefore - weight < mostWeight,
      let waiter = waiters.popFirst()
    {
      next.append(waiter)
      weight -= waiter.weight
    }
    // A slice keeps what it has dropped.
    waiters = ArraySlice(Array(waiters))
    alarm = nil
    hasWaitedEnough = false
    if !waiters.isEmpty { startAlarm() }
    return next
  }

  private func write(_ group: [Waiter]) async {
    do {
      let states = try await apply(group.map(\.change))
      for (waiter, state) in zip(group, states) { waiter.continuation.resume(returning: state) }
    } catch  where group.count > 1 {
      // One list's failure is not the others'.
      let tasks = group.map { waiter in Loop.start { [self] in await write([waiter]) } }
      for task in tasks { await task.value }
    } catch {
      group.first?.continuation.resume(throwing: error)
    }
  }

  private func apply(_ changes: [ListChange]) async throws -> [ListState] {
    let size = changes.reduce(0) { $0 + $1.size }
    return try await store.write(adding: size) { try ListChange.apply(changes, to: $0) }
  }
}
