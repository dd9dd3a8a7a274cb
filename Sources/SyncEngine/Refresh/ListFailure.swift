import FoundationEssentials
import SyncCore
import SyncStore

/// Records that a refresh has failed, and when the next one is due. The list stays as it is.
struct ListFailure: Sendable {
  let list: ConfiguredList
  let failure: Failure
  let attemptedAt: Date
  let jitter: Double
  /// What its source has found out all the same.
  var sourceState: String?

  func apply(to tables: Tables) throws {
    let schedule = list.source.schedule
    let state = try tables.lists.state(of: list.name)
    let failures = state.failures + 1
    let paced = try QuotaLedger(list.source)?.pacedInterval(in: tables, at: attemptedAt)
    let next = schedule.retryTime(
      after: failure, failures: failures, attemptedAt: attemptedAt,
      interval: schedule.interval(paced: paced), jitter: jitter)
    try tables.lists.recordFailure(
      of: state.key, at: attemptedAt, next: next, failures: failures, error: failure.description)
    if let sourceState { try tables.lists.setSourceState(sourceState, of: state.key) }
  }
}
