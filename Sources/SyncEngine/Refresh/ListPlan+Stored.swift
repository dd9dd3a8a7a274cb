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
    request.state = try tables.lists.sourceState(of: state.key)
    if mayBeUnchanged { currentResponses = try tables.responses.current(of: state.key, at: now) }
    request.isAsLastLoaded = !currentResponses.isEmpty
    if let cursor = request.cursor {
      request.part = .next(
        cursor: cursor, heldIDs: try tables.listings.entries(on: state.key).map(\.id))
    }
    if let elapsed = timeSinceFullRefresh, let quota = QuotaLedger(list.source) {
      request.isFull = try quota.isFullRefreshDue(after: elapsed, in: tables, at: now)
    }
  }
}
