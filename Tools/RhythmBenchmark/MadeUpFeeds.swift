import FoundationEssentials
import SyncCore
import SyncFakeOrigin

/// Posting times with the habits that real feeds have.
struct MadeUpFeeds {
  private let firstDay: Date
  private let dayCount: Int
  private var random: SeededGenerator

  init(from firstDay: Date, days: Int, seed: Int) {
    self.firstDay = firstDay
    dayCount = days
    random = SeededGenerator(seed: seed)
  }

  /// One in five is a newsroom, and the others post between twice a day and once a month.
  mutating func subscriptions(count: Int) -> [[Replay.Post]] {
    (0..<count).map { index in
      index % 5 == 0
        ? feed(postsPerDay: Double(random.int(5...100)), hoursAwake: 16)
        : feed(postsPerDay: 2 / Double(random.int(1...60)), hoursAwake: random.int(1...12))
    }
  }

  /// Its day begins at an hour of its own.
  mutating func feed(postsPerDay: Double, hoursAwake: Int) -> [Replay.Post] {
    let morning = Duration.hours(random.int(0...23))
    let count = Int(clamping: postsPerDay * Double(dayCount))
    let times = (0..<count).map { _ in
      firstDay + .days(random.int(0...dayCount - 1)) + morning
        + Duration.hours(hoursAwake) * random.fraction()
    }
    return times.sorted().map(Replay.Post.init)
  }
}
