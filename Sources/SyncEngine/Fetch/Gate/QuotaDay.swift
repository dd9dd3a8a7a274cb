import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a source has spent on one day, and what that leaves.
struct QuotaDay {
  let terms: QuotaTerms
  let span: Range<Date>
  let spending: QuotaTable.Spending

  var remaining: Int {
    if spending.isExhausted { return 0 }
    let spent = spending.units + (terms.isNotModifiedFree ? 0 : spending.notModified)
    return max(0, terms.dailyLimit - spent)
  }

  func balance(at now: Date) -> QuotaBalance {
    var balance = QuotaBalance(remaining: remaining, untilReset: span.upperBound.since(now))
    if terms.isNotModifiedFree {
      // One more of each, so that a day starts from the worst case.
      let requests = spending.units + spending.notModified
      balance.chargedShare = Double(spending.units + 1) / Double(requests + 1)
    }
    return balance
  }

  /// What a request fails with once nothing remains.
  var refusal: Failure {
    let cause =
      spending.isExhausted
      ? "the origin says that the quota is spent"
      : "the daily_quota of \(terms.dailyLimit) units is spent"
    let end = span.upperBound
    return Failure(.paused(until: .at(end)), "\(cause); paused until \(end.timestamp)")
  }
}
