import FoundationEssentials
import SyncCore

/// When a source's lists are due, stale and expired. Pure decisions, with no clock of their own.
package struct Schedule: Sendable, Equatable {
  /// How long a list keeps the extra pages that a reader has asked for.
  package static let pagingMemory = Duration.minutes(30)

  package let every: Duration
  package let staleAfter: Duration?
  package let maxAge: Duration

  package init(every: Duration, staleAfter: Duration? = nil, maxAge: Duration) {
    (self.every, self.staleAfter, self.maxAge) = (every, staleAfter, maxAge)
  }

  /// How early a refresh may run. Without it, a five-minute source under a five-minute crontab would miss its turn by
  /// a moment, and run every other time.
  package var slack: Duration { min(every / 10, .seconds(60)) }

  /// How long a server's own freshness may put off a request: at most a day, and never until the data expires.
  package func trusted(freshness: Duration) -> Duration { min(freshness, .days(1), maxAge / 2) }

  /// The interval in force after a success.
  package func interval(paced: Duration?, serverFreshness: Duration?) -> Duration {
    max(every, paced ?? .zero, serverFreshness.map(trusted) ?? .zero)
  }

  package func staleTime(refreshedAt: Date, interval: Duration) -> Date {
    refreshedAt + (staleAfter ?? interval * 2)
  }

  /// The wait after some failures in a row. It doubles up to an hour, or the interval if that is longer. Only trouble
  /// that may pass is retried sooner than the interval. `jitter`, from 0 to 1, takes off up to a tenth.
  package static func backoff(failures: Int, interval: Duration, isTransient: Bool, jitter: Double)
    -> Duration
  {
    let first = isTransient ? min(interval, .seconds(60)) : interval
    let doubled = first * (1 << min(max(failures - 1, 0), 20))
    return min(doubled, max(interval, .hours(1))) * (1 - jitter / 10)
  }

  /// An unconfirmed copy stays on a list only while half of its life is left, since a list expires with its oldest entry.
  package func earliestReusableExpiry(at now: Date) -> Date { now + maxAge / 2 }
}
