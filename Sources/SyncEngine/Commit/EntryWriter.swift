import SyncCore
import SyncSources
import SyncStore

/// Stores fetched entries of one source, and raises the revisions of the lists that show a change.
struct EntryWriter {
  let tables: Tables
  let source: String
  let lifetime: Lifetime
  let jobFetch: FetchNumber

  /// The stored entries among some ids. Those in `known` need not be looked up.
  func find(_ ids: [String], known: [StoredEntry] = []) throws -> [String: StoredEntry] {
    var stored = Dictionary(known.lazy.map { ($0.id, $0) }) { first, _ in first }
    for id in ids where stored[id] == nil {
      stored[id] = try tables.entries.find(id, of: source)
    }
    return stored
  }

  /// Returns the entries' keys, in their order.
  @discardableResult
  func save(_ drafts: [Draft]) throws -> [Int] {
    let drafts = drafts.unique(by: \.entry.id)
    let ids = drafts.map(\.entry.id)
    return try save(drafts, over: find(ids), keysOf: ids)
  }

  /// Returns the keys of `ids`, each of which is stored or among the drafts.
  func save(
    _ drafts: [Draft], over stored: [String: StoredEntry], keysOf ids: [String]
  ) throws -> [Int] {
    let diff = EntryDiff(drafts, stored: stored, jobFetch: jobFetch)
    let addedKeys = try insert(diff.added)
    func key(of id: String) -> Int? { stored[id]?.key ?? addedKeys[id] }
    try update(diff.changed)
    for (fetchNumber, keys) in diff.confirmed {
      try tables.entries.confirm(keys, lifetime: lifetime, fetchNumber: fetchNumber)
    }
    for draft in drafts {
      guard let thread = draft.thread, let key = key(of: draft.entry.id) else { continue }
      try save(thread, of: draft, key: key)
    }
    try tables.settings.schedulePruning()
    return ids.compactMap(key(of:))
  }

  private func insert(_ drafts: [Draft]) throws -> [String: Int] {
    var keys = [String: Int](minimumCapacity: drafts.count)
    for draft in drafts {
      keys[draft.entry.id] = try tables.entries.insert(
        draft.entry, checksum: draft.checksum, of: source, lifetime: lifetime,
        fetchNumber: draft.fetchNumber ?? jobFetch)
    }
    return keys
  }

  private func update(_ changes: [EntryDiff.Change]) throws {
    var changedLists: Set<Int> = []
    for change in changes {
      try tables.entries.update(change.key, to: change.draft.entry, checksum: change.draft.checksum)
      try tables.threads.markIfOutgrown(entry: change.key)
      changedLists.formUnion(try tables.listings.lists(showing: change.key))
    }
    for list in changedLists {
      try tables.lists.raiseRevision(of: list)
    }
  }

  private func save(_ thread: Draft.Thread, of draft: Draft, key: Int) throws {
    let fetched = ThreadTable.Summary(thread, on: draft, jobFetch: jobFetch)
    let stored = try tables.threads.summary(of: key, at: lifetime.refreshedAt)
    if let stored, !fetched.replaces(stored) { return }
    if fetched.checksum != stored?.checksum {
      try tables.threads.setComments(thread.comments, of: key)
    }
    try tables.threads.setSummary(fetched, of: key, lifetime: lifetime)
    // The story itself may have been fetched again in the meantime.
    try tables.threads.markIfOutgrown(entry: key)
  }
}
