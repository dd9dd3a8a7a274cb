import FoundationEssentials
import SyncCore
import SyncStore

// When to ask for a list, given its rhythm.
//
// A post waits for half an interval on average. For a given number of requests, the sum of all
// waits is least if each list's pace, at each time of day, follows the square root of its posts.
extension Rhythm {
  /// What a source gives one of its lists to plan with.
  package struct Terms: Sendable {
    /// The source makes as many requests as if all of its lists had this interval.
    let meanInterval: Duration
    /// Those of its other lists.
    let others: Weights
    /// How early a refresh may run.
    let slack: Duration
    /// From 0 to 1. It keeps apart the lists that were added together.
    let phase: Double

    package init(list: String, meanInterval: Duration, others: Weights, slack: Duration) {
      self.meanInterval = meanInterval
      self.others = others
      self.slack = slack
      phase = Double(UInt(bitPattern: Checksum(list).value)) / Double(UInt.max)
    }
  }

  package struct Plan: Sendable {
    package let dueAt: Date
    /// The list's own mean, over a day.
    package let interval: Duration
  }

  package static let shortestWait = Duration.minutes(5)
  /// The longest wait, in mean intervals.
  package static let mostIntervals = 3.0

  /// Each list is planned for as if it had this many more posts a day. With none, the posts of a
  /// quiet feed would wait for the sake of a busy one's.
  private static let addedPostsPerDay = 2.0
  /// These are taken to have come evenly over the day, so that a few posts prove little.
  private static let assumedPosts = 4.0
  /// A post also speaks for the slots within an hour of its own, which together get this share of it.
  private static let shareOfNeighbours = 0.4
  private static let neighboursOnEachSide = 4
  /// The limits on a wait change a list's weight, and that changes where the limits lie. Each
  /// refresh takes this many steps towards where the two agree.
  private static let balancingSteps = 3

  /// For a list that has just been looked at. It takes the same time among any number of lists.
  package mutating func plan(on terms: Terms, at now: Date) -> Plan {
    let (pace, weight) = pace(on: terms)
    let latest = now + terms.meanInterval * Self.mostIntervals
    let next = min(nextBeat(at: pace, on: terms, notBeyond: latest, now: now), latest)
    self.weight = weight
    beat = next
    return Plan(
      dueAt: max(next, now + Self.shortestWait), interval: .days(1) / pace.requestsPerDay)
  }

  /// A list keeps its beat, however late or early it was refreshed. So a crontab's steps cost it no
  /// requests, and lists stay apart after a suspend or a run by hand.
  private func nextBeat(at pace: Pace, on terms: Terms, notBeyond latest: Date, now: Date) -> Date {
    let present = pace.requests(by: now)
    // One that is further off was set at a slower pace, or before the clock went back.
    guard let beat, pace.requests(by: beat) <= present + 1.5 else {
      // The first wait is from half to one and a half of the usual, or a whole one less if need be.
      let first = present + 0.5 + terms.phase
      let time = pace.time(ofRequest: first)
      return time <= latest ? time : pace.time(ofRequest: first - 1)
    }
    let servedUntil = now + terms.slack
    guard beat <= servedUntil else { return beat }
    let last = pace.requests(by: beat)
    let missed = (pace.requests(by: servedUntil) - last).rounded(.down)
    return pace.time(ofRequest: last + missed + 1)
  }

  private func pace(on terms: Terms) -> (Pace, weight: Double) {
    func mean(of values: [Double]) -> Double { values.reduce(0, +) / Double(values.count) }

    let wanted = sharesOfSlots.map { ((postsPerDay + Self.addedPostsPerDay) * $0).squareRoot() }
    let fastest = max(1, terms.meanInterval / Self.shortestWait)
    var granted = wanted
    for _ in 1...Self.balancingSteps {
      let usual = terms.others.adding(mean(of: granted)).mean
      granted = wanted.map { min(max($0, usual / Self.mostIntervals), usual * fastest) }
    }
    let weight = mean(of: granted)
    let usual = terms.others.adding(weight).mean
    return (Pace(rates: granted.map { $0 / usual }, interval: terms.meanInterval), weight)
  }

  /// How likely a post is in each slot. Their mean is 1.
  private var sharesOfSlots: [Double] {
    let count = Self.slotCount
    let reach = Self.neighboursOnEachSide
    var posts = [Double](repeating: Self.assumedPosts / Double(count), count: count)
    var total = Self.assumedPosts
    for slot in postsBySlot.indices where postsBySlot[slot] > 0 {
      let own = Double(postsBySlot[slot])
      let spill = own * Self.shareOfNeighbours / Double(2 * reach)
      for distance in 1...reach {
        posts[(slot + distance) % count] += spill
        posts[(slot + count - distance) % count] += spill
      }
      posts[slot] += own * (1 - Self.shareOfNeighbours)
      total += own
    }
    return posts.map { $0 * Double(count) / total }
  }
}
