import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// Swaps a batch into its list, within one transaction.
struct ListCommit: Sendable {
  static let listWasCleared = Failure(.refused, "the list was cleared in the meantime")

  let visit: Visit
  let batch: Batch
  /// The room for the bodies that are kept for its entries; nil if it has none such.
  var pinnedBytes: Int?

  private var plan: ListPlan { visit.plan }
  private var source: ConfiguredSource { visit.source }

  func apply(to tables: Tables) throws {
    let name = visit.list.name
    var state = try tables.lists.state(of: name)
    if visit.list.definition.hasPosts, state.revision == 0 {
      let succession = Succession(tables: tables, now: visit.now)
      if try succession.takeOver(for: visit.list, key: state.key, withPostsOf: batch) {
        state = try tables.lists.state(of: name)
      }
    }
    if !plan.isRefresh || batch.buildsOnStoredList, !visit.findsListAsItWas(state) {
      throw Self.listWasCleared
    }
    try tables.lists.stopLending(state.key)
    let keeping = try tables.kept.terms(of: state.key)
    let lifetime = try visit.stamp(state.key, problem: batch.problem, in: tables).lifetime
    let diff = try saveEntries(of: state, lifetime: lifetime, keeping: keeping, in: tables)
    try tables.lists.expire(state.key, noLaterThan: min(lifetime.expiresAt, diff.earliestExpiry))
    try tables.lists.update(
      state.key, title: batch.title, pageSize: batch.pageSize)
    if let text = batch.state { try tables.lists.setSourceState(text, of: state.key) }
    try savePaging(of: state, in: tables)
    let isCurrent = isWhollyAsFetched(diff)
    try tables.responses.outdate(state.key)
    try tables.responses.link(visit.checksums, to: state.key, asCurrent: isCurrent)
    if isCurrent { try tables.lists.lendTimes(of: state.key) }
  }

  private func isWhollyAsFetched(_ diff: ListDiff) -> Bool {
    guard plan.isRefresh, batch.problem == nil, !visit.checksums.isEmpty else { return false }
    return diff.listed.allSatisfy(\.item.isConfirmed)
      && !EntryDiff(diff.listed, jobFetch: visit.jobFetch).hasOvertaken
  }

  private func saveEntries(
    of state: ListState, lifetime: Lifetime, keeping: KeptTable.Terms?, in tables: Tables
  ) throws -> ListDiff {
    let writer = try EntryWriter(
      tables: tables, source: source.name, list: state.key, lifetime: lifetime,
      jobFetch: visit.jobFetch)
    // The rows of a closed list may be half swept.
    let before = state.entryCount > 0 ? try tables.listings.entries(on: state.key) : []
    let earlier = plan.isAppending ? before : []
    let leastExpiry = source.schedule.earliestReusableExpiry(at: visit.now)
    var items = batch.items
    var aliases: [String: String] = [:]
    if visit.list.definition.hasPosts {
      let ids = try PostIDs(on: state, of: source.name, before: before, in: tables)
      (items, aliases) = try ids.assign(to: batch, madeWithPrefix: plan.request.idPrefix)
    }
    if items.contains(where: \.isUnchanged) {
      let listedIDs = Set(before.map(\.id))
      items.removeAll { $0.isUnchanged && !listedIDs.contains($0.id) }
    }
    let keysBefore = before.map(\.key)
    let matches = try writer.match(items, against: consume before)
    let diff = try ListDiff(consume matches, after: earlier, leastExpiry: leastExpiry)
    let keys = try earlier.map(\.key) + writer.save(diff.listed)
    for (alias, id) in aliases { try tables.entries.setAlias(alias, for: id, of: source.name) }
    try OrderWriter(tables: tables, list: state)
      .writeFetched(keys, replacing: keysBefore, keeping: keeping, at: visit.now)
    let hasOtherConfig = state.revision > 0 && (state.fullyRefreshedAt == nil || keys != keysBefore)
    if hasOtherConfig, pinnedBytes != nil {
      try tables.responses.matchPinned(to: state.key, of: source.name)
    }
    if let attachments = batch.attachments {
      try tables.listings.setAttachments(writer.save(writer.match(attachments)), of: state.key)
    }
    return diff
  }

  private func savePaging(of state: ListState, in tables: Tables) throws {
    let earlierPages = plan.isAppending ? state.loadedPages ?? 0 : 0
    // Pages that could not be had are forgotten, or each refresh would fail on them again.
    let pagedAt = batch.problem == nil ? visit.pagedAt(of: state) : nil
    try tables.lists.setPaging(
      of: state.key, loadedPages: earlierPages + plan.request.pages, cursor: batch.cursor,
      pagedAt: pagedAt)
  }
}
