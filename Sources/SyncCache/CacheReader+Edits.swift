import SyncCore

extension CacheReader {
  /// Changes an entry in this reader at once, runs the app's own `call`, and takes the change back if that throws.
  ///
  /// ```swift
  /// try await cache.edit(story) { $0.score = ($0.score ?? 0) + 1 } during: { try await site.upvote(story.id) }
  /// ```
  ///
  /// The change shows wherever this reader returns the entry. It never reaches the file or another reader, and it
  /// gives way to newer data from the worker. `change` is applied on each read, so it should have no side effect.
  public func edit<Value>(
    _ entry: Entry, isolation: isolated (any Actor)? = #isolation,
    change: @escaping @Sendable (inout Entry) -> Void, during call: () async throws -> Value
  ) async throws -> Value {
    let stored = (try? uncountedEntry(entry.key, applyingEdits: false))?.entry ?? entry
    let id = edits.withLock { $0.add(change, to: stored) }
    do {
      let value = try await call()
      edits.withLock { $0.confirm(id, of: entry.key, at: clock.now) }
      return value
    } catch {
      edits.withLock { $0.revert(id, of: entry.key) }
      throw error
    }
  }

  /// The app's closures run outside the lock, so that they may use this reader.
  func edited(_ entries: [Entry]) -> [Entry] {
    guard
      let pending = edits.withLock({ edits in
        edits.isEmpty ? nil : entries.map { edits.edits(for: $0) }
      })
    else {
      return entries
    }
    return zip(entries, pending).map { entry, edits in edits.reduce(into: entry) { $1.change(&$0) }
    }
  }
}
