import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

// Swapping a batch into its list.
extension ListChange {
  /// Returns the list's state afterwards.
  func replaceEntries(of stored: ListState, with batch: Batch, in tables: Tables) throws
    -> ListState
  {
    let state = try inheriting(stored, postsOf: batch, in: tables)
    if !plan.isRefresh || batch.buildsOnStoredList { try checkIsStillLoaded(state) }
    try tables.lists.stopLending(state.key)
    let keeping = try tables.kept.terms(of: state.key)
    let refresh = try times(problem: batch.problem, in: tables)
    if plan.isRefresh {
      try tables.lists.record(refresh, of: state.key, error: batch.problem?.description)
    }
    let writer = try EntryWriter(
      tables: tables, source: source.name, list: state.key, lifetime: refresh.lifetime,
      jobFetch: yield.firstFetch)
    let listed = try save(batch, on: state, through: writer, keeping: keeping, in: tables)
    if let attachments = batch.attachments {
      try tables.listings.setAttachments(writer.save(writer.match(attachments)), of: state.key)
    }

    let expiry = min(refresh.lifetime.expiresAt, listed.firstExpiryOfStandIns)
    try tables.lists.expire(state.key, noLaterThan: expiry)
    try tables.lists.update(state.key, title: batch.title, pageSize: batch.pageSize)
    try saveSourceState(batch.state, of: state, in: tables)
    try savePaging(of: state, after: batch, in: tables)

    let isCurrent = batch.problem == nil && showsJustItsResponses(listed)
    try tables.responses.outdate(state.key)
    try tables.responses.link(yield.checksums, to: state.key, asCurrent: isCurrent)
    if isCurrent { try tables.lists.lendTimes(of: state.key) }
    return try tables.lists.state(of: list.name)
  }

  /// At its first load, a feed may turn out to be one that has left the config.
  private func inheriting(_ state: ListState, postsOf batch: Batch, in tables: Tables) throws
    -> ListState
  {
    guard list.definition.hasPosts, state.revision == 0,
      try Succession(tables: tables, now: now).takeOver(
        for: list, key: state.key, withPostsOf: batch)
    else { return state }
    return try tables.lists.state(of: list.name)
  }

  /// Stores the entries and their order, and returns those of the batch that are on the list.
  private func save(
    _ batch: Batch, on state: ListState, through writer: EntryWriter, keeping: KeptTable.Terms?,
    in tables: Tables
  ) throws -> [Match] {
    // The rows of a closed list may be half swept.
    let before = state.entryCount > 0 ? try tables.listings.entries(on: state.key) : []
    let earlier = plan.isAppending ? before : []
    var items = batch.items
    var aliases: [String: String] = [:]
    if list.definition.hasPosts {
      let ids = try PostIDs(on: state, of: source.name, before: before, in: tables)
      (items, aliases) = try ids.assign(to: batch, madeWithPrefix: plan.request.idPrefix)
    }
    if items.contains(where: \.isUnchanged) {
      let listedIDs = Set(before.map(\.id))
      items.removeAll { $0.isUnchanged && !listedIDs.contains($0.id) }
    }
    let keysBefore = before.map(\.key)
    var matches = try writer.match(items, against: consume before)
    try matches.keepListable(
      after: earlier, leastExpiry: source.schedule.earliestReusableExpiry(at: now))
    let keys = try earlier.map(\.key) + writer.save(matches)
    try tables.entries.markAsBacklog(batch.backlog, of: source.name, at: now)
    for (alias, id) in aliases { try tables.entries.setAlias(alias, for: id, of: source.name) }
    if keys != keysBefore || keys.isEmpty {
      try setOrder(keys, on: state, replacing: keysBefore, keeping: keeping, in: tables)
    }
    let hasOtherConfig = state.revision > 0 && (state.fullyRefreshedAt == nil || keys != keysBefore)
    if hasOtherConfig, yield.pinnedBytes != nil {
      try tables.responses.matchPinned(to: state.key, of: source.name)
    }
    return matches
  }

  /// Also notes which entries arrive, and which are kept on `terms`: those of the list as it was.
  /// `before` is empty for a list that was closed, whatever rows it has left.
  private func setOrder(
    _ keys: [Int], on state: ListState, replacing before: [Int], keeping terms: KeptTable.Terms?,
    in tables: Tables
  ) throws {
    let former = before.isEmpty ? try tables.listings.keys(on: state.key) : before
    let departures = Array(Set(former).subtracting(keys))
    try tables.listings.setOrder(keys, on: state.key, replacing: before)
    try tables.lists.noteOrder(of: state, hasChanged: keys != before)
    try tables.kept.release(keys)
    try tables.entries.setHome(of: departures, to: state.key)
    if let terms { try tables.kept.keep(departures, on: terms, at: now) }
    try ArrivalWriter(tables: tables, list: state.key, now: now, lastLook: now).write(fetched: keys)
  }

  private func savePaging(of state: ListState, after batch: Batch, in tables: Tables) throws {
    let earlierPages = plan.isAppending ? state.loadedPages ?? 0 : 0
    // Pages that could not be had are forgotten, or each refresh would fail on them again.
    let pagedAt = batch.problem == nil ? pagedAt(of: state) : nil
    try tables.lists.setPaging(
      of: state.key, loadedPages: earlierPages + plan.request.pages, cursor: batch.cursor,
      pagedAt: pagedAt)
  }

  private func showsJustItsResponses(_ listed: [Match]) -> Bool {
    guard plan.isRefresh, !yield.checksums.isEmpty else { return false }
    return listed.allSatisfy { $0.item.isConfirmed && !$0.isOvertaken(since: yield.firstFetch) }
  }
}
