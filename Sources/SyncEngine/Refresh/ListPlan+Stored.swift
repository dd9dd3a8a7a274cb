import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

// Gives the source what it needs to know of the stored list, since it cannot look for itself.
extension ListPlan {
  /// Nil if there is nothing to do.
  init?(_ job: Job, list: ConfiguredList, in tables: Tables, at now: Date) throws {
    let state = try tables.lists.state(of: list.name)
    if state.isLeftOut { throw Shortage.cause }
    self.init(job, list: list, state: state, at: now)
    if mayBeUnchanged {
      receipt = try tables.receipts.receipt(of: state.key, at: now)
      request.outline = receipt?.outline
    }
    if receipt != nil, list.definition.hasReplyPerEntry {
      receiptChecksums = Set(try tables.listings.entries(on: state.key).map(\.checksum))
      request.pollIDs = Set(try tables.listings.ids(ofKind: .poll, on: state.key))
    }
    if isAppending {
      request.heldIDs = try tables.listings.entries(on: state.key).map(\.id)
    }
    if let order = request.announcedOrder {
      let shown = Array(order.prefix(request.pages * request.list.pageSize))
      request.storedIDs = Set(
        try tables.entries.ids(among: shown, of: list.source.name, lastingBeyond: leastExpiry))
    }
    if list.definition.hasThreads, job.trigger != .hand {
      request.threadOutlines = try tables.threads.outlines(
        of: list.source.name,
        loadedAfter: now - Draft.Thread.longestRest + list.source.schedule.slack,
        lastingBeyond: leastExpiry)
    }
    if let elapsed = timeSinceFullRefresh, let quota = QuotaLedger(list.source) {
      request.isFull = try quota.isFullRefreshDue(after: elapsed, in: tables, at: now)
    }
  }

  /// For a light refresh that has found a change.
  func reusableEntries(in tables: Tables) throws -> [String: Draft] {
    let contents = try tables.listings.contents(of: state.key, lastingBeyond: leastExpiry)
    let drafts = contents.map { Draft($0.entry, fetchNumber: $0.fetchNumber) }
    return Dictionary(drafts.map { ($0.id, $0) }) { first, _ in first }
  }

  private var leastExpiry: Date { list.source.schedule.earliestReusableExpiry(at: startedAt) }
}
