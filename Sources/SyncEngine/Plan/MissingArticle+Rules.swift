import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

// When a page that has given no article is tried again.
extension MissingArticle {
  /// What holds for a list that might try it now.
  struct Occasion {
    let trigger: Job.Trigger
    let reach: Reach
    let hasRoomToSpare: Bool
    /// How early a list's refresh may run.
    let slack: Duration
  }

  /// A site's rules may change; and what was evicted must not come and go in each cycle.
  private static let longWait = Duration.days(1)

  /// `failures` includes this one.
  init(
    after failure: Failure, shownAs error: String, failures: Int, every: Duration, reach: Reach,
    at now: Date
  ) {
    let remedy: Remedy
    if failure == .privateAddress {
      remedy = .permission(beyond: reach)
    } else if let end = failure.pausedUntil?.date {
      remedy = .retry(at: end)
    } else if failure.isTransient {
      remedy = .retry(at: now + Schedule.backoff(ofFollowUpAfter: failures - 1, every: every))
    } else {
      remedy = failure == .forbiddenByRobots ? .retry(at: now + Self.longWait) : .request
    }
    self.init(error: error, remedy: remedy, failures: failures, attemptedAt: now)
  }

  func isDue(on occasion: Occasion, at now: Date) -> Bool {
    // After the clock has gone back, no wait can be told.
    let heedsWaits = occasion.trigger != .hand && attemptedAt <= now
    switch remedy {
    case .retry(let time): return !heedsWaits || time <= now + occasion.slack
    case .permission(let tried): return occasion.reach.rawValue > tried.rawValue
    case .room:
      return occasion.hasRoomToSpare && (!heedsWaits || attemptedAt + Self.longWait <= now)
    case .request: return false
    }
  }
}
