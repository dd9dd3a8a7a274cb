import FoundationEssentials
import SyncCore
import SyncStore

/// Which lists are due, and when the next one will be.
struct Agenda {
  struct Item {
    let list: ConfiguredList
    let dueAt: Date

    var slack: Duration { list.source.schedule.slack }
  }

  private let items: [Item]

  /// `busy` names the lists that are being refreshed already.
  init(
    _ dueTimes: [ListTable.DueTime], config: Config, busy: Set<String>,
    unsaved: UnsavedBackoffs, at now: Date
  ) {
    items = dueTimes.compactMap { stored in
      guard !busy.contains(stored.list), let list = config.list(named: stored.list) else {
        return nil
      }
      let backoffEnd = unsaved.end(for: stored.list, at: now) ?? .distantPast
      return Item(list: list, dueAt: max(stored.date, backoffEnd))
    }
  }

  /// The refreshes that are due, or nearly so.
  func jobs(at now: Date) -> [Job] {
    items.filter { $0.dueAt - $0.slack <= now }.map { .refresh(list: $0.list.name, .schedule) }
  }

  /// Nil if no list is waiting. `jitter`, from 0 to 1, keeps many machines from asking at the same
  /// instant. It stays within the slack, so that lists that were refreshed together stay together.
  func timeUntilNext(at now: Date, jitter: Double) -> Duration? {
    guard let next = items.min(by: { $0.dueAt < $1.dueAt }) else { return nil }
    return next.dueAt.since(now) + next.slack * (jitter - 0.5)
  }
}

/// Stands in for the due times that could not be written, as on a full disk, so that those lists
/// are not retried at once.
struct UnsavedBackoffs {
  private static let longestWait = Duration.minutes(1)

  private var waits: [String: Range<Date>] = [:]

  mutating func note(isUnrecorded: Bool, for list: ConfiguredList, at now: Date) {
    let schedule = list.source.schedule
    let wait = min(schedule.every, Self.longestWait) + schedule.slack
    waits[list.name] = isUnrecorded ? now..<now + wait : nil
  }

  /// A wait that has not begun was set before the clock went back, and does not count.
  func end(for list: String, at now: Date) -> Date? {
    guard let wait = waits[list], wait.lowerBound <= now else { return nil }
    return wait.upperBound
  }
}
