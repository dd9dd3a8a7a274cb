import FoundationEssentials
import SyncCore
import SyncStore

// Learning when a list gets its posts.
//
// Dates come from the feed, so they only refine what the worker has seen for itself: that a post has
// appeared between two looks. Posts that share a minute count as one, and so do all those of a look
// whose dates are missing, old or in the future.
extension Rhythm {
  /// What the rate is taken over, once the list has been watched for that long.
  private static let longestWatch = Duration.days(7)
  /// A first look counts as a short watch, so that what follows soon outweighs wrong dates.
  private static let firstWatch = Duration.hours(6)...Duration.days(1)
  /// A longer gap between looks is the worker's absence or a leap of the clock, and no silence of the
  /// feed's.
  private static let longestGap = Duration.days(1)
  /// A feed of random quotes is new at each look, and each look would call for more. So a feed that
  /// is replaced as a whole gets no more than one post in this time.
  private static let timeOfReplacement = Duration.hours(6)
  /// More is an archive that has been imported.
  private static let mostPostsInLook = 30
  /// When a slot has this many, all are halved, so that new habits take over from old ones.
  private static let fullSlot: UInt8 = 16

  /// `dates` are those of all of its posts.
  package init(firstSeeing dates: [Date?], at now: Date) {
    self.init(lookedAt: now)
    let times = Self.occasions(among: dates.compactMap(\.self).filter { $0 <= now })
    let span = max(now.since(times.first ?? now), Self.firstWatch.lowerBound)
    postsPerDay = Double(times.count) / (span / .days(1))
    watchedTime = min(span, Self.firstWatch.upperBound)
    for time in times { count(postAt: time) }
  }

  /// `dates` are those of the posts that have appeared since the last look. `isAllNew` says that no
  /// earlier one is left.
  package mutating func look(finding dates: [Date?], isAllNew: Bool = false, at now: Date) {
    let gap = min(max(now.since(lookedAt), .zero), Self.longestGap)
    let recent = dates.compactMap(\.self).filter { (now - Self.longestGap...now).contains($0) }
    let middle = now - gap / 2
    var times = Self.occasions(among: recent).map { $0 >= now - gap ? $0 : middle }
    if recent.count < dates.count { times.append(middle) }
    for time in times { count(postAt: time) }

    let mayBeMadeForRequest = isAllNew && times.count == 1
    let newPosts = mayBeMadeForRequest ? min(1, gap / Self.timeOfReplacement) : Double(times.count)
    watchedTime = min(watchedTime + gap, Self.longestWatch)
    let earlierPosts = postsPerDay * ((watchedTime - gap) / .days(1))
    postsPerDay = (earlierPosts + newPosts) / (watchedTime / .days(1))
    lookedAt = now
  }

  /// The latest of some times, one for each minute, in their order.
  private static func occasions(among dates: [Date]) -> [Date] {
    dates.sorted().unique { $0.unixSeconds / 60 }.suffix(mostPostsInLook)
  }

  private mutating func count(postAt time: Date) {
    let slot = Pace.slot(at: time)
    if postsBySlot[slot] >= Self.fullSlot { postsBySlot = postsBySlot.map { $0 / 2 } }
    postsBySlot[slot] += 1
  }
}
