import FoundationEssentials
import SyncCore
import SyncEngine
import SyncStore

/// Runs the worker's rule for when to ask over the feeds of one source, as cron would, but with no
/// cache and no network.
struct Replay {
  struct Post {
    let appearsAt: Date
    /// What the feed says.
    var date: Date?

    init(at time: Date) {
      appearsAt = time
      date = time
    }
  }

  static let step = Duration.minutes(5)
  private static let slack = Duration.minutes(1)
  private static let postsInFeed = 20

  /// The posts of each, in their order.
  let feeds: [[Post]]
  let period: Range<Date>
  var meanInterval = Duration.hours(1)

  /// For each feed, when it is asked by its rhythm.
  func requests() -> [[Date]] {
    var rhythms = [Rhythm?](repeating: nil, count: feeds.count)
    var dueTimes = feeds.map { _ in period.lowerBound }
    var seenCounts = feeds.map { _ in 0 }
    var requests = feeds.map { _ in [Date]() }
    for now in runs {
      let weights = rhythms.reduce(Weights()) { $0.adding($1?.weight) }
      for feed in feeds.indices where dueTimes[feed] - Self.slack <= now {
        let new = feeds[feed][seenCounts[feed]...].prefix { $0.appearsAt < now }
        let dates = new.suffix(Self.postsInFeed).map(\.date)
        rhythms[feed]?.look(finding: dates, isAllNew: new.count >= Self.postsInFeed, at: now)
        var rhythm = rhythms[feed] ?? Rhythm(firstSeeing: dates, at: now)
        let terms = Rhythm.Terms(
          list: "feeds/\(feed)", meanInterval: meanInterval,
          others: weights.removing(rhythm.weight), slack: Self.slack)
        dueTimes[feed] = rhythm.plan(on: terms, at: now).dueAt
        rhythms[feed] = rhythm
        seenCounts[feed] += new.count
        requests[feed].append(now)
      }
    }
    return requests
  }

  /// The same at a fixed interval. Posts favour the full hour, so the feeds start a step apart.
  func fixedRequests() -> [[Date]] {
    let steps = max(1, Int(clamping: ((meanInterval - Self.slack) / Self.step).rounded(.up)))
    let runs = runs
    return feeds.indices.map { feed in
      stride(from: feed % steps, to: runs.count, by: steps).map { runs[$0] }
    }
  }

  private var runs: [Date] {
    Array(sequence(first: period.lowerBound) { $0 + Self.step }.prefix(while: period.contains))
  }
}
