import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a source and the others with its key have spent on one day, and what that leaves it.
struct QuotaDay {
  /// The source's own limit, and that of its key.
  let limit: Int
  let sharedLimit: Int
  let isNotModifiedFree: Bool
  let span: Range<Date>
  let spending: QuotaTable.Spending

  var remaining: Int { min(ownRemaining, sharedRemaining) }

  /// What the source may plan with, if `share`, from 0 to 1, of the key's quota is meant for it.
  func balance(at now: Date, share: Double) -> QuotaBalance {
    func part(of units: Int) -> Int { Int(clamping: Double(units) * share) }
    var balance = QuotaBalance(
      remaining: min(ownRemaining, part(of: sharedRemaining)),
      untilReset: span.upperBound.since(now), dailyLimit: min(limit, part(of: sharedLimit)))
    if isNotModifiedFree {
      // One more of each, so that a day starts from the worst case.
      let requests = spending.units + spending.notModified
      balance.chargedShare = Double(spending.units + 1) / Double(requests + 1)
    }
    return balance
  }

  /// What a request fails with once nothing remains.
  var refusal: Failure {
    let cause =
      if spending.isExhausted {
        "the origin says that the quota is spent"
      } else if ownRemaining == 0 {
        "the daily_quota of \(limit) units is spent"
      } else {
        "the sources with this key have spent its \(sharedLimit) units"
      }
    let end = span.upperBound
    return Failure(.paused(until: end), "\(cause); paused until \(end.timestamp)")
  }

  private var spent: Int { spending.units + (isNotModifiedFree ? 0 : spending.notModified) }

  private var ownRemaining: Int { max(0, limit - spent) }

  private var sharedRemaining: Int {
    spending.isExhausted ? 0 : max(0, sharedLimit - spent - spending.byOthers)
  }
}
