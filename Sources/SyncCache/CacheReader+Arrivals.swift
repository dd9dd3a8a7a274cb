import SyncCore
import Synchronization

extension CacheReader {
  /// The entries that have arrived on a list since `cursor`, as far as they are still cached.
  /// Without a cursor, those that are on the list now.
  ///
  /// ```swift
  /// if let batch = try cache.arrivals(on: "hot", after: cursor) {
  ///   for arrival in batch.arrivals { notify(arrival.entry) }
  ///   cursor = batch.cursor
  /// }
  /// ```
  ///
  /// Returns nil while there is nothing to go by: the list is unknown, or there is no cursor and the
  /// list has expired.
  public func arrivals(on list: String, after cursor: ArrivalCursor?) throws -> ArrivalBatch? {
    let now = clock.now
    guard var batch = try withTiers({ try $0.arrivals(on: list, after: cursor, at: now) }) else {
      return nil
    }
    var entries = batch.arrivals.map(\.entry)
    try applyEdits(to: &entries)
    for (index, entry) in zip(batch.arrivals.indices, entries) {
      batch.arrivals[index].entry = entry
    }
    return batch
  }

  /// What `arrivals(on:after:)` gives now, and then each further batch as soon as it is committed.
  ///
  /// ```swift
  /// for try await batch in cache.followArrivals(on: "hot", after: savedCursor) {
  ///   for arrival in batch.arrivals { notify(arrival.entry) }
  ///   save(batch.cursor)
  /// }
  /// ```
  ///
  /// Only a first batch can be empty, and only if there was no cursor. The sequence waits for a
  /// list that is not there yet, outlasts restarts of the worker and a rebuilt file, and ends when
  /// its task is cancelled.
  public func followArrivals(
    on list: String, after cursor: ArrivalCursor?
  ) -> AsyncThrowingStream<ArrivalBatch, any Error> {
    let ticks = signal.ticks()
    let position = Mutex(cursor)
    return AsyncThrowingStream { [self] in
      for await _ in ticks {
        let cursor = position.withLock { $0 }
        guard let batch = try unlessDamaged({ try arrivals(on: list, after: cursor) }),
          batch.cursor != cursor
        else { continue }
        position.withLock { $0 = batch.cursor }
        return batch
      }
      return nil
    }
  }

  /// A cursor that has passed all of a list's arrivals so far. Nil if the list is unknown.
  package func cursor(atEndOf list: String) throws -> ArrivalCursor? {
    try withTiers { tiers in
      let file = tiers.file
      return try file.read { try $0.cursor(atEndOf: list, instance: file.instance) }
    }
  }
}
