import SyncCore
import SyncStore

/// Notes that the origin still has a list just as it is stored. Its entries borrow its times, so
/// none of them is read or written.
struct ListRenewal: Sendable {
  let visit: Visit

  /// Takes the list's present state, and returns it with its next due time.
  func apply(to tables: Tables, state: ListState) throws -> ListState {
    guard visit.findsListAsItWas(state) else { throw ListCommit.listWasCleared }
    let refresh = try visit.stamp(state.key, problem: nil, in: tables)
    var others = try tables.lists.entriesThatDoNotBorrow(from: state.key)
    if visit.plan.request.isFull {
      try tables.lists.lend(visit.jobFetch, of: state.key)
      others += try tables.listings.attachments(of: state.key)
    }
    // What a light refresh carries over keeps its fetch number.
    let fetchNumber = visit.plan.request.isFull ? visit.jobFetch : .unknown
    try tables.entries.confirm(others, lifetime: refresh.lifetime, fetchNumber: fetchNumber)
    if visit.pagedAt(of: state) != state.pagedAt {
      try tables.lists.setPaging(
        of: state.key, loadedPages: visit.plan.request.pages, cursor: state.cursor, pagedAt: nil)
    }
    var renewed = state
    renewed.dueAt = refresh.nextAt
    return renewed
  }
}
