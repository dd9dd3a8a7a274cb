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

  /// An attempt that has given no article.
  struct Miss {
    let failure: Failure
    /// A pause or its host's spacing has held it back, so that the page was not even asked for.
    var wasHeldBack = false
  }

  /// A site's rules may change; and what was evicted must not come and go in each cycle.
  private static let longWait = Duration.days(1)

  init(
    after miss: Miss, shownAs error: String, earlierFailures: Int, every: Duration, reach: Reach,
    at now: Date
  ) {
    let failure = miss.failure
    let backoffEnd = now + Schedule.backoff(ofDownloadAfter: earlierFailures, every: every)
    let remedy: Remedy
    if failure == .privateAddress {
      remedy = .permission(beyond: reach)
    } else if let pauseEnd = failure.pausedUntil?.date {
      remedy = .retry(at: miss.wasHeldBack ? pauseEnd : max(pauseEnd, backoffEnd))
    } else if failure.isTransient {
      remedy = .retry(at: backoffEnd)
    } else {
      remedy = failure == .forbiddenByRobots ? .retry(at: now + Self.longWait) : .request
    }
    let failures = miss.wasHeldBack ? earlierFailures : earlierFailures + 1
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
