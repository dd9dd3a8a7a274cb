import Dispatch
import SyncCore
import Synchronization

extension CacheReader {
  /// Runs any reads off the caller's actor.
  ///
  /// ```swift
  /// let found = try await cache.read { try $0.search("sqlite") }
  /// ```
  ///
  /// Cancelling the task ends the wait at once. If `body` has not begun by then, it never runs.
  public func read<Value: Sendable>(
    _ body: @escaping @Sendable (CacheReader) throws -> Value
  ) async throws -> Value {
    try Task.checkCancellation()
    let promise = Promise<Value>()
    DispatchQueue(label: "syncworker.read").async {
      guard !promise.isResolved else { return }
      promise.resolve(Result { try body(self) })
    }
    return try await promise.value()
  }

  /// Each change to the part of a list that `held` covers, as soon as it is committed, or as soon
  /// as an edit through this reader is made or taken back.
  ///
  /// ```swift
  /// for try await change in cache.changes(since: top) {
  ///   banner = "\(change.newEntryCount) new stories"
  /// }
  /// ```
  ///
  /// A change from before the call comes first. Changes that come faster than they are taken merge
  /// into the latest. The sequence outlasts restarts of the worker and a rebuilt file, and ends
  /// when its task is cancelled.
  public func changes(since held: Page) -> AsyncThrowingStream<ListChange, any Error> {
    let ticks = signal.ticks()
    let lastSeen = Mutex<Page.Version?>(held.version)
    return AsyncThrowingStream { [self] in
      for await _ in ticks {
        let page: Page?
        do {
          page = try uncountedList(held.list.name, page: held.number)
        } catch let error as CacheError where error.code == .damaged {
          // The rebuilt file will tick again.
          continue
        }
        let before = lastSeen.withLock { exchange(&$0, with: page?.version) }
        guard page?.version != before else { continue }
        return ListChange(page: page, newEntryCount: page?.newEntryCount(against: held) ?? 0)
      }
      return nil
    }
  }
}
