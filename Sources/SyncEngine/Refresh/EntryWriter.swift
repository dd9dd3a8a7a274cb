import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// Stores fetched entries of one source, and raises the revisions of the lists that show a change.
struct EntryWriter {
  private let tables: Tables
  private var owner: EntryTable.Owner
  private let lifetime: Lifetime
  private let jobFetch: FetchNumber

  /// `list` is the key of the one that brings them.
  init(tables: Tables, source: String, list: Int?, lifetime: Lifetime, jobFetch: FetchNumber) throws
  {
    self.tables = tables
    self.lifetime = lifetime
    self.jobFetch = jobFetch
    owner = try tables.entries.owner(source: source, list: list)
  }

  private var source: String { owner.source }

  /// The same, for the entries of a list that lends them its times.
  var lending: EntryWriter {
    var writer = self
    writer.owner.isLending = true
    return writer
  }

  /// Returns the entries' keys, in their order.
  @discardableResult
  func save(_ drafts: [Draft]) throws -> [Int] {
    try save(tables.match(drafts.unique(by: \.id).map(Batch.Item.confirmed), of: source))
  }

  /// Returns the entries' keys, in their order. No two matches may have the same id. Those that borrow
  /// from `lender` are confirmed with that list.
  func save(_ matches: [Match], lender: Int? = nil) throws -> [Int] {
    // Lazy, since it may be all of a long list.
    try update(matches.lazy.compactMap { $0.edit(since: jobFetch) })
    var confirmed: [FetchNumber: [Int]] = [:]
    for match in matches where lender == nil || match.stored?.lender != lender {
      guard let (key, fetchNumber) = match.confirmation(since: jobFetch) else { continue }
      confirmed[fetchNumber, default: []].append(key)
    }
    for (fetchNumber, keys) in confirmed {
      try tables.entries.confirm(keys, lifetime: lifetime, fetchNumber: fetchNumber)
    }
    let isAnyNew = matches.contains { $0.stored == nil }
    if isAnyNew { try tables.settings.schedulePruning() }
    return try matches.compactMap { match in
      guard case .confirmed(let draft) = match.item else { return match.stored?.key }
      let key = try match.stored?.key ?? insert(draft)
      if let thread = draft.thread { try save(thread, of: draft, key: key) }
      return key
    }
  }

  private func insert(_ draft: Draft) throws -> Int {
    if draft.isSketch { throw ListChange.listHasGone }
    return try tables.entries.insert(
      draft.entry, checksum: draft.checksum, of: owner, lifetime: lifetime,
      fetchNumber: draft.fetchNumber ?? jobFetch)
  }

  private func update(_ changes: some Collection<(key: Int, draft: Draft)>) throws {
    guard !changes.isEmpty else { return }
    let reworded = try changes.compactMap { change in
      try tables.entries.differsInWords(change.key, from: change.draft.entry) ? change.key : nil
    }
    try tables.entries.prepareForNewWords(reworded)
    try tables.evaluations.noteChange(of: changes.map(\.key))
    var changedLists: Set<Int> = []
    for change in changes {
      try tables.entries.update(
        change.key, to: change.draft.entry, checksum: change.draft.checksum,
        at: lifetime.refreshedAt)
      try tables.threads.markIfOutgrown(entry: change.key)
      try tables.kept.noteEdit(of: change.key)
      changedLists.formUnion(try tables.listings.lists(showing: change.key))
    }
    for list in changedLists {
      try tables.lists.raiseRevision(of: list)
      try tables.responses.outdate(list)
    }
    try tables.settings.schedulePruning()
  }

  private func save(_ thread: Draft.Thread, of draft: Draft, key: Int) throws {
    let fetched = ThreadTable.Summary(thread, on: draft, jobFetch: jobFetch)
    let stored = try tables.threads.summary(of: key, at: lifetime.refreshedAt)
    if let stored, !fetched.replaces(stored) { return }
    if fetched.checksum != stored?.checksum { try save(thread.comments, on: key) }
    try tables.threads.setSummary(
      fetched, of: key, wasReadWhole: thread.wasReadWhole, lifetime: lifetime)
    // The story itself may have been fetched again in the meantime.
    try tables.threads.markIfOutgrown(entry: key)
  }

  private func save(_ comments: [Comment], on key: Int) throws {
    let stored = try tables.comments.comments(on: key)
    let diff = ThreadDiff(stored: stored, fetched: comments)
    try tables.comments.delete(diff.removed, on: key)
    for comment in diff.added { try tables.comments.insert(comment, on: key) }
    try tables.comments.setOrder(diff.order, on: key, replacing: stored)
    try tables.settings.schedulePruning()
  }
}

extension Tables {
  /// `before` is the list as it was. An entry that still follows the same one need not be looked up.
  func match(_ items: [Batch.Item], of source: String, against before: [StoredEntry] = []) throws
    -> [Match]
  {
    guard try entries.hasAny(in: source) else { return items.map { Match(item: $0, stored: nil) } }
    lazy var indices = Dictionary(zip(before.map(\.key), 0...)) { first, _ in first }
    var rest = before[...]
    return try items.map { item in
      if rest.first?.id == item.id { return Match(item: item, stored: rest.popFirst()) }
      let stored = try entries.find(item.id, of: source)
      if let index = stored.flatMap({ indices[$0.key] }) { rest = before.dropFirst(index + 1) }
      return Match(item: item, stored: stored)
    }
  }
}
