import FoundationEssentials

/// Whether a worker is at work on the cache. These three are all that there will be.
public enum WorkerState: String, Sendable {
  /// A daemon is listening, and answers requests at once.
  case daemon
  /// A single run, from cron or by hand, is under way.
  case once
  /// Requests wait for the next run.
  case stopped
}

/// The state of the whole cache.
public struct Status: Sendable {
  /// Counts of the worker's requests and the readers' reads.
  public struct Activity: Sendable, Hashable {
    /// Requests that brought a body.
    public package(set) var downloaded: Int = 0
    /// Requests that were answered 304.
    public package(set) var notModified: Int = 0
    /// Requests that failed.
    public package(set) var failed: Int = 0
    /// Reads that found what they asked for.
    public package(set) var hits: Int = 0
    /// Reads that did not.
    public package(set) var misses: Int = 0

    /// The share of answered requests that were 304, from 0 to 1; nil if there were none.
    public var requestHitRate: Double? { rate(notModified, against: downloaded) }
    /// The share of reads that were hits, from 0 to 1; nil if there were none.
    public var readHitRate: Double? { rate(hits, against: misses) }

    package init() {}

    package static func += (sum: inout Activity, other: Activity) {
      sum.downloaded += other.downloaded
      sum.notModified += other.notModified
      sum.failed += other.failed
      sum.hits += other.hits
      sum.misses += other.misses
    }
  }

  /// A source's spending on the present quota day.
  public struct Quota: Sendable, Hashable {
    /// The name of the source.
    public let source: String
    /// Requests that were not answered 304.
    public let units: Int
    /// Requests that were.
    public let notModified: Int
    /// The source's `daily_quota`.
    public let limit: Int
    /// The units that may still be spent.
    public let remaining: Int
    /// When the day ends; nil if no worker has run on this day.
    public let resetsAt: Date?
  }

  /// An amount and the most that pruning leaves of it.
  public struct Usage: Sendable, Hashable {
    /// All that is stored.
    public let total: Int
    /// The part of `total` that the limit applies to.
    public let limited: Int
    /// The configured limit, or `Int.max` if there is none.
    public let limit: Int

    package var hasLimit: Bool { limit != .max }
  }

  /// Whether a worker is running.
  public internal(set) var worker: WorkerState = .stopped
  /// Every configured list.
  public let lists: [ListSummary]
  /// The entries. The limit is on those that no list holds and no source keeps.
  public let entries: Usage
  /// The saved responses, without images. The limit spares those of `urls` sources.
  public let responses: Usage
  /// The size of the database and its write-ahead log.
  public let bytes: Usage
  /// About the bytes that each source takes, with its share of the search index, by its name. It
  /// is empty until a worker of this version has run.
  public let bytesBySource: [String: Int]
  /// Running totals.
  public let activity: Activity
  /// The last 24 hours, oldest first, ending with the present hour.
  public let hourlyActivity: [Activity]
  /// One for each source that has a quota.
  public let quotas: [Quota]

  /// Whether every list is fresh.
  public var isHealthy: Bool { lists.allSatisfy { $0.freshness == .fresh } }
}

func rate(_ hits: Int, against others: Int) -> Double? {
  guard hits > 0 || others > 0 else { return nil }
  return Double(hits) / (Double(hits) + Double(others))
}
