import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// When a source's lists are due, stale and expired.
package struct Schedule: Sendable, Equatable {
  /// Trouble that may pass is first retried after this long.
  private static let firstRetry = Duration.minutes(1)
  private static let mostDoublings = 20

  package let every: Duration
  package let maxAge: Duration
  /// Otherwise, `every` is only the mean over the lists that have a rhythm.
  private let isExact: Bool
  private let staleAfter: Duration?

  init(every: Duration, isExact: Bool = true, staleAfter: Duration? = nil, maxAge: Duration) {
    self.every = every
    self.isExact = isExact
    self.staleAfter = staleAfter
    self.maxAge = maxAge
  }

  /// How early a refresh may run. Without it, a five-minute source under a five-minute crontab
  /// would miss its turn by a moment, and run every other time.
  var slack: Duration { min(every / 10, .minutes(1)) }

  /// For the lists that have a rhythm. Nil if they are to have a fixed interval all the same, as when
  /// one could turn stale, or come near to expiring, during the longest wait.
  package func meanInterval(paced: PacedIntervals? = nil) -> Duration? {
    guard !isExact, let mean = paced == nil ? every : paced?.mean else { return nil }
    return mean * Rhythm.mostIntervals < min(staleAfter ?? maxAge, maxAge / 2) ? mean : nil
  }

  /// A list is stale once it is an interval overdue. `wait` is the time until it is due. A short one
  /// does not count, since cron may come less often.
  package func timeUntilStale(atInterval interval: Duration, wait: Duration = .zero) -> Duration {
    staleAfter ?? max(wait, interval) + interval
  }

  /// How long a server's own freshness may put off a request: at most a day, and never until the
  /// data expires.
  func trusted(freshness: Duration) -> Duration {
    min(freshness, .days(1), maxAge / 2)
  }

  /// The interval in force, as a quota or the server's own freshness may have stretched it.
  func interval(paced: Duration?, serverFreshness: Duration? = nil) -> Duration {
    max(every, paced ?? .zero, serverFreshness.map(trusted) ?? .zero)
  }

  /// What data gets that the origin confirms now. Its life counts from `start`, which is later only
  /// if the clock is behind.
  func lifetime(
    from start: Date, at now: Date, interval: Duration, wait: Duration = .zero,
    endingBy limit: Date? = nil
  ) -> Lifetime {
    Lifetime(
      refreshedAt: start,
      staleAt: now + timeUntilStale(atInterval: interval, wait: wait),
      expiresAt: min(start + maxAge, limit ?? .distantFuture))
  }

  /// An unconfirmed copy stays on a list only while half of its life is left, since a list expires
  /// with its oldest entry.
  func earliestReusableExpiry(at now: Date) -> Date {
    now + maxAge / 2
  }

  /// When a list is due again, after an attempt that was the last of some failures in a row.
  func retryTime(
    after failure: Failure, failures: Int, attemptedAt: Date, interval: Duration, jitter: Double
  ) -> Date {
    // A run may come early by the slack, and would then find a pause still on.
    if let pauseEnd = failure.pausedUntil { return pauseEnd + slack + .seconds(1) }
    let wait = Self.backoff(
      failures: failures, interval: interval, isTransient: failure.isTransient, jitter: jitter)
    // The slack would swallow a wait that is much shorter than the interval.
    let isShort = wait + slack < interval * 0.9
    return attemptedAt + wait + (isShort ? slack : .zero)
  }

  /// The wait after some failures in a row. It doubles up to an hour, or the interval if that is
  /// longer. Only trouble that may pass is retried sooner than the interval. `jitter`, from 0 to 1,
  /// takes off up to a tenth.
  static func backoff(
    failures: Int, interval: Duration, isTransient: Bool, jitter: Double
  ) -> Duration {
    let first = isTransient ? min(interval, firstRetry) : interval
    let longest = max(interval, .hours(1))
    return min(doubled(first, times: failures - 1), longest) * (1 - jitter / 10)
  }

  /// The wait for an image or an article. It doubles from five minutes, or the interval if that is
  /// shorter, up to a day.
  static func backoff(ofDownloadAfter failures: Int, every: Duration) -> Duration {
    min(doubled(min(every, .minutes(5)), times: failures), .days(1))
  }

  static func doubled(_ wait: Duration, times: Int) -> Duration {
    wait * (1 << min(max(times, 0), mostDoublings))
  }
}
