import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

// Swapping a batch into its list.
extension ListChange {
  /// A batch beside the stored list.
  private struct Pairing {
    /// The keys of the stored list. The rows of one that is closed may be half swept, and do not count.
    let before: [Int]
    /// Those of them that the batch is to follow.
    let earlier: [Int]
    /// The items that go on the list.
    let matches: [Match]
    /// They lead to ids, and are to be saved once the posts are.
    let aliases: [String: String]
  }

  /// Returns the list's state afterwards.
  func replaceEntries(of stored: ListState, with batch: Batch, in tables: Tables) throws
    -> ListState
  {
    let state = try inheriting(stored, postsOf: batch, in: tables)
    if !plan.isRefresh || batch.buildsOnStoredList { try checkIsStillLoaded(state) }
    let keeping = try tables.kept.terms(of: state.key)
    let pairing = try pair(batch, with: state, in: tables)
    let listed = pairing.matches
    let refresh = try times(of: state, listing: listed, problem: batch.problem, in: tables)
    let writer = try EntryWriter(
      tables: tables, source: source.name, list: state.key, lifetime: refresh.lifetime,
      jobFetch: yield.firstFetch)
    let isAllConfirmed = confirmsAll(listed)
    // If all are as old as the job, the list's own row can confirm them.
    let lends =
      isAllConfirmed
      && listed.allSatisfy { !$0.item.isUnchanged && $0.item.draft?.fetchNumber == nil }
    if !lends { try tables.lists.stopLending(state.key) }
    let keys =
      try pairing.earlier
      + (lends ? writer.lending.save(listed, lender: state.key) : writer.save(listed))
    try tables.entries.markAsBacklog(batch.backlog, of: source.name, at: now)
    for (alias, id) in pairing.aliases {
      try tables.entries.setAlias(alias, for: id, of: source.name)
    }
    let moves = try setOrder(keys, on: state, replacing: pairing.before, in: tables)
    // Those that have left have taken the old times along.
    if plan.isRefresh {
      try tables.lists.record(refresh, of: state.key, error: batch.problem?.description)
    }
    if let moves { try follow(moves, on: state.key, after: pairing, keeping: keeping, in: tables) }
    let hasOtherConfig = state.fullyRefreshedAt == nil || keys != pairing.before
    if state.revision > 0, hasOtherConfig, yield.pinnedBytes != nil {
      try tables.responses.matchPinned(to: state.key, of: source.name)
    }
    if let attachments = batch.attachments {
      let matches = try tables.match(attachments, of: source.name)
      try tables.listings.setAttachments(writer.save(matches), of: state.key)
    }

    let expiry = min(refresh.lifetime.expiresAt, listed.firstExpiryOfStandIns)
    try tables.lists.expire(state.key, noLaterThan: expiry)
    try tables.lists.update(state.key, title: batch.title, pageSize: batch.pageSize)
    try saveSourceState(batch.state, of: state, in: tables)
    try savePaging(of: state, after: batch, in: tables)

    let isCurrent = isAllConfirmed && batch.problem == nil && !yield.checksums.isEmpty
    try tables.responses.outdate(state.key)
    try tables.responses.link(yield.checksums, to: state.key, asCurrent: isCurrent)
    if lends {
      let others = listed.compactMap { $0.stored?.lender == state.key ? nil : $0.stored?.key }
      try tables.lists.lendTimes(of: state.key, to: others)
      try tables.lists.lend(yield.firstFetch, of: state.key)
    } else if isCurrent {
      try tables.lists.lendTimes(of: state.key, to: keys)
    }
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

  private func pair(_ batch: Batch, with state: ListState, in tables: Tables) throws -> Pairing {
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
    var matches = try tables.match(items, of: source.name, against: consume before)
    try matches.keepListable(
      after: earlier, leastExpiry: source.schedule.earliestReusableExpiry(at: now))
    return Pairing(
      before: keysBefore, earlier: earlier.map(\.key), matches: matches, aliases: aliases)
  }

  /// Nil if it stays as it is.
  private func setOrder(
    _ keys: [Int], on state: ListState, replacing before: [Int], in tables: Tables
  )
    throws -> ListingTable.Moves?
  {
    guard keys != before || keys.isEmpty else { return nil }
    let moves = try tables.listings.apply(Reordering(from: before, to: keys), to: state.key)
    try tables.lists.noteOrder(of: state, after: moves)
    try tables.lists.settleTimes(lentBy: state.key, toEntries: moves.departures)
    return moves
  }

  /// Notes which entries arrive, and which are kept on `terms`: those of the list as it was.
  private func follow(
    _ moves: ListingTable.Moves, on list: Int, after pairing: Pairing,
    keeping terms: KeptTable.Terms?,
    in tables: Tables
  ) throws {
    let departures = moves.departures
    let stored = pairing.matches.compactMap(\.stored?.key)
    let known = stored.isEmpty ? [] : Array(Set(moves.added).intersection(stored))
    try tables.kept.release(known)
    try tables.entries.setHome(of: departures, to: list)
    if let terms { try tables.kept.keep(departures, on: terms, at: now) }
    try tables.entries.noteWhichAreLoose(among: departures + known)
    try tables.evaluations.noteChange(of: moves.all)
    let scope = pairing.before.isEmpty ? nil : moves.all
    try ArrivalWriter(tables: tables, list: list, now: now, lastLook: now, scope: scope)
      .write(fetched: moves.added)
  }

  private func savePaging(of state: ListState, after batch: Batch, in tables: Tables) throws {
    let earlierPages = plan.isAppending ? state.loadedPages ?? 0 : 0
    // Pages that could not be had are forgotten, or each refresh would fail on them again.
    let pagedAt = batch.lacksPage ? nil : pagedAt(of: state)
    try tables.lists.setPaging(
      of: state.key, loadedPages: earlierPages + plan.request.pages, cursor: batch.cursor,
      pagedAt: pagedAt)
  }

  /// Whether the list is now just what the origin has said.
  private func confirmsAll(_ listed: [Match]) -> Bool {
    plan.isRefresh
      && listed.allSatisfy { $0.item.isConfirmed && !$0.isOvertaken(since: yield.firstFetch) }
  }
}
