import SyncCore

extension CacheReader {
  /// Changes an entry in this reader at once, runs the app's own `call`, and takes the change back
  /// if that throws.
  ///
  /// ```swift
  /// try await cache.edit(story) { $0.score = ($0.score ?? 0) + 1 } during: {
  ///   try await site.upvote(story.id)
  /// }
  /// ```
  ///
  /// The change shows wherever this reader returns the entry. It never reaches the file or another
  /// reader, and it gives way to newer data from the worker. `change` is applied on each read, so
  /// it should have no side effect.
  public func edit<Value>(
    _ entry: Entry, isolation: isolated (any Actor)? = #isolation,
    change: @escaping @Sendable (inout Entry) -> Void, during call: () async throws -> Value
  ) async throws -> Value {
    // A cache that cannot be read must not keep the app from making its call.
    let stored = try? storedEntry(entry.key)?.entry
    let id = edits.withLock { $0.add(change, to: stored ?? entry) }
    signal.tick()
    do {
      let value = try await call()
      // Nor may it turn the call's success into a failure. The edit then ends at the next read.
      let confirmation = try? lastConfirmation(of: entry.key)
      edits.withLock { $0.settle(id, of: entry.key, after: confirmation) }
      return value
    } catch {
      edits.withLock { $0.revert(id, of: entry.key) }
      signal.tick()
      throw error
    }
  }

  /// Lays the edits that still hold over some entries, and returns the ids of those edits. The
  /// app's closures run outside the lock, so that they may use this reader.
  @discardableResult
  func applyEdits(to entries: inout [Entry]) throws -> [Int] {
    let editedKeys = edits.withLock { $0.editedKeys(among: entries) }
    guard !editedKeys.isEmpty else { return [] }
    var applied: [Int] = []
    for (index, stored) in entries.enumerated() where editedKeys.contains(stored.key) {
      let confirmation = try lastConfirmation(of: stored.key)
      for edit in edits.withLock({ $0.edits(for: stored, confirmedBy: confirmation) }) {
        edit.change(&entries[index])
        applied.append(edit.id)
      }
    }
    return applied
  }

  private func lastConfirmation(of key: EntryKey) throws -> Confirmation? {
    try query { try $0.lastConfirmation(of: key) }
  }
}
