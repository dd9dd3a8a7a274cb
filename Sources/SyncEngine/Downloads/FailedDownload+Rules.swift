import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

// When a download that has failed is tried again.
extension FailedDownload {
  /// A site's rules may change; and what was evicted must not come and go in each cycle.
  private static let longWait = Duration.days(1)

  /// A download that `wasHeldBack`, by a pause or its host's spacing, was not even asked for.
  init(
    _ failure: Failure, of download: Download, wasHeldBack: Bool, earlierFailures: Int, at now: Date
  ) {
    let source = download.source
    let backoffEnd =
      now + Schedule.backoff(ofDownloadAfter: earlierFailures, every: source.schedule.every)
    let remedy: Remedy
    if let end = failure.pausedUntil {
      remedy = .retry(at: wasHeldBack ? end : max(end, backoffEnd))
    } else if failure.kind == .gone {
      remedy = .request
    } else if failure == .forbiddenByRobots {
      remedy = .retry(at: now + Self.longWait)
    } else if failure.isTransient || download.kind != .article {
      // An image is often missing only for a while, as that of a new video.
      remedy = .retry(at: backoffEnd)
    } else {
      remedy = failure == .privateAddress ? .permission(beyond: download.reach) : .request
    }
    self.init(
      error: source.scrubbed(failure).description, remedy: remedy,
      failures: wasHeldBack ? earlierFailures : earlierFailures + 1, attemptedAt: now)
  }

  func isDue(for download: Download, trigger: Job.Trigger, hasRoomToSpare: Bool, at now: Date)
    -> Bool
  {
    // After the clock has gone back, no wait can be told.
    let heedsWaits = trigger != .hand && attemptedAt <= now
    switch remedy {
    case .retry(let time): return !heedsWaits || time <= now + download.source.schedule.slack
    case .permission(let tried): return download.reach.rawValue > tried.rawValue
    case .room: return hasRoomToSpare && (!heedsWaits || attemptedAt + Self.longWait <= now)
    case .request: return false
    }
  }
}
