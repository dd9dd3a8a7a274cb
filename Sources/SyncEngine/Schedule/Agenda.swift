import FoundationEssentials
import SyncCore
import SyncStore

/// Which lists are due, and when the next one will be.
///
/// A list that waits for its host's turn keeps its due time, which says how long it has waited.
struct Agenda {
  struct Item {
    let list: ConfiguredList
    let dueAt: Date

    var slack: Duration { list.source.schedule.slack }

    func isDue(at now: Date) -> Bool { dueAt - slack <= now }

    /// `jitter`, from 0 to 1, keeps many machines from asking at the same instant. It stays within
    /// the slack, so that lists that were refreshed together stay together.
    func wait(at now: Date, jitter: Double) -> Duration {
      dueAt.since(now) + slack * (jitter - 0.5)
    }
  }

  /// The lists that wait for one host's turn, the longest waiting first.
  private struct Line {
    let turn: Turn
    let items: [Item]

    /// None overtakes another, however much longer it would wait.
    func startingItems(at now: Date) -> some Sequence<Item> {
      items.filter { $0.isDue(at: now) }.prefix { item in
        turn.isWorthWaitingFor(since: now, timeout: item.list.source.timeout, at: now)
      }
    }
  }

  /// Those that need no turn.
  private let items: [Item]
  private let lines: [Line]

  /// `turns` go by the lists' names. `busy` names the lists that are being refreshed already.
  init(
    _ dueTimes: [ListTable.DueTime], turns: [String: Turn], config: Config,
    busy: Set<String>, unsaved: UnsavedBackoffs, at now: Date
  ) {
    let all = dueTimes.compactMap { stored -> Item? in
      guard !busy.contains(stored.list), let list = config.list(named: stored.list) else {
        return nil
      }
      let backoffEnd = unsaved.end(for: stored.list, at: now) ?? .distantPast
      return Item(list: list, dueAt: max(stored.date, backoffEnd))
    }
    // The lists under one rule have the same turn, unless some of them are paused.
    let byTurn = Dictionary(grouping: all) { turns[$0.list.name] }
    items = byTurn[nil] ?? []
    lines = byTurn.compactMap { turn, items in
      turn.map { Line(turn: $0, items: items.sorted { $0.dueAt < $1.dueAt }) }
    }
  }

  /// The refreshes that are due, or nearly so, unless their host's turn is too far off.
  func jobs(at now: Date) -> [Job] {
    let due = items.filter { $0.isDue(at: now) } + lines.flatMap { $0.startingItems(at: now) }
    return due.map { .refresh(list: $0.list.name, .schedule) }
  }

  /// The jobs on lists that wait for a turn come last: the one that has been due longest first.
  func inOrderOfWaiting(_ jobs: [Job]) -> [Job] {
    guard !lines.isEmpty else { return jobs }
    let dueTimes = Dictionary(lines.flatMap(\.items).map { ($0.list.name, $0.dueAt) }) { first, _ in
      first
    }
    func dueTime(of job: Job) -> Date { job.loadedList.flatMap { dueTimes[$0] } ?? .distantPast }
    return jobs.sorted { dueTime(of: $0) < dueTime(of: $1) }
  }

  /// Nil if no list is waiting.
  func timeUntilNext(at now: Date, jitter: Double) -> Duration? {
    let next = items.min { $0.dueAt < $1.dueAt }
    let waitsInLines = lines.map { line in
      line.items.first.map { max($0.wait(at: now, jitter: jitter), line.turn.time.since(now)) }
    }
    return (waitsInLines + [next?.wait(at: now, jitter: jitter)]).compactMap { $0 }.min()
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
