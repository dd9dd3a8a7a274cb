import FoundationEssentials
import SyncCore

/// What some requests have cost, and how long posts have waited for them.
struct Figures {
  let requestsPerFeedAndDay: Double
  let meanDelay: Duration
  /// 95% of the posts have waited no longer.
  let usualDelay: Duration
  /// The mean of the feeds' own mean delays.
  let delayOfAverageFeed: Duration
  let longestGap: Duration

  /// Nil if no post in `period` was followed by a request.
  init?(of requests: [[Date]], for feeds: [[Replay.Post]], in period: Range<Date>) {
    let delaysByFeed = zip(feeds, requests).map { posts, times in
      var later = times[...]
      return posts.map(\.appearsAt).filter(period.contains).compactMap { time in
        later = later.drop { $0 <= time }
        return later.first?.since(time)
      }
    }
    let delays = delaysByFeed.joined().sorted()
    guard !delays.isEmpty else { return nil }
    let days = period.upperBound.since(period.lowerBound) / .days(1)
    let count = requests.joined().count(where: period.contains)
    requestsPerFeedAndDay = Double(count) / Double(feeds.count) / days
    meanDelay = Self.mean(of: delays)
    usualDelay = delays[delays.count * 95 / 100]
    delayOfAverageFeed = Self.mean(of: delaysByFeed.filter { !$0.isEmpty }.map(Self.mean))
    longestGap = requests.flatMap { zip($0.dropFirst(), $0).map { $0.since($1) } }.max() ?? .zero
  }

  private static func mean(of durations: [Duration]) -> Duration {
    durations.reduce(.zero, +) / durations.count
  }
}
