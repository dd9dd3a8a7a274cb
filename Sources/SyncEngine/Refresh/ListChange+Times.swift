import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

// When a list is due, stale and expired after a refresh.
extension ListChange {
  /// Only so many of a list's posts are asked for their dates. The newest mostly come first.
  private static let mostPostsDated = 1000

  /// The list's new times, which are also those of its entries. `listed` is what it now shows, or is
  /// empty if that is unchanged.
  func times(of state: ListState, listing listed: [Match], problem: Failure?, in tables: Tables)
    throws -> ListTable.Refresh
  {
    let schedule = source.schedule
    let freshness = problem == nil ? yield.freshUntil?.since(plan.startedAt) : nil
    let paced = try pacedIntervals(in: tables)
    let interval = schedule.interval(paced: paced?.fixed, serverFreshness: freshness)
    var rhythm = rhythm(of: state, listing: listed)
    var next = Rhythm.Plan(dueAt: plan.startedAt + interval, interval: interval)
    if let terms = rhythmTerms(paced: paced), let own = rhythm?.plan(on: terms, at: plan.startedAt)
    {
      let leastWait = freshness.map(schedule.trusted) ?? .zero
      next = Rhythm.Plan(
        dueAt: max(own.dueAt, plan.startedAt + leastWait), interval: max(own.interval, leastWait))
    } else {
      rhythm?.weight = nil
    }

    let start = try tables.settings.laterOfTrustedTime(and: now)
    let fullyRefreshedAt =
      plan.request.isFull ? start - yield.ageOfReusedReplies : plan.state.fullyRefreshedAt ?? start
    let lifetime = schedule.lifetime(
      from: start, at: now, interval: interval, wait: next.dueAt.since(plan.startedAt),
      endingBy: source.traits.retention.map { fullyRefreshedAt + $0 })
    return ListTable.Refresh(
      lifetime: lifetime, fullyRefreshedAt: fullyRefreshedAt, startedAt: plan.startedAt,
      nextAt: next.dueAt, interval: next.interval, rhythm: rhythm)
  }

  /// Nil for a source without a quota.
  func pacedIntervals(in tables: Tables) throws -> PacedIntervals? {
    try QuotaLedger(source)?.pacedIntervals(in: tables, at: plan.startedAt)
  }

  /// It is learnt under a given `every` too, and so is there when that is taken out.
  private func rhythm(of state: ListState, listing listed: [Match]) -> Rhythm? {
    func dates(of matches: some Sequence<Match>) -> [Date?] {
      matches.prefix(Self.mostPostsDated).compactMap(\.item.draft).map(\.entry.publishedAt)
    }

    guard list.definition.hasRhythm else { return nil }
    guard var rhythm = state.rhythm else { return Rhythm(firstSeeing: dates(of: listed), at: now) }
    rhythm.look(
      finding: dates(of: listed.lazy.filter { $0.stored == nil }),
      isAllNew: listed.allSatisfy { $0.stored == nil }, at: now)
    return rhythm
  }

  /// Nil if the list is to have a fixed interval.
  private func rhythmTerms(paced: PacedIntervals?) -> Rhythm.Terms? {
    let schedule = source.schedule
    guard let meanInterval = schedule.meanInterval(paced: paced) else { return nil }
    let countedWeight = plan.state.failures == 0 ? plan.state.rhythm?.weight : nil
    return Rhythm.Terms(
      list: list.name, meanInterval: meanInterval, others: weights.removing(countedWeight),
      slack: schedule.slack)
  }
}
