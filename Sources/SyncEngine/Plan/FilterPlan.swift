import FoundationEssentials
import SyncCore
import SyncStore

/// What it takes to bring a filter in step with its members. It follows from their states alone, so
/// it does not matter who has changed them, or whether a process was killed in between.
struct FilterPlan {
  typealias Standing = FilterTable.Standing

  enum Step: Equatable {
    case nothing
    /// Its entries are still right.
    case saveState
    case evaluate([FilterQuery.Offer])
    /// No member has anything to show.
    case close
  }

  /// A member whose entries can be shown.
  private struct Supply {
    let member: Standing
    let lifetime: Lifetime
    /// When its last entries expire.
    let end: Date

    var wholeUntil: Date { member.wholeUntil ?? end }
  }

  private(set) var step = Step.nothing
  /// The filter's state afterwards.
  private(set) var state: Standing

  /// `lists` has the filter itself too. `stocks` has what its sources keep.
  init(
    _ filter: Filter, lists: [String: Standing], stocks: [String: KeptTable.Stock], at now: Date
  ) throws {
    guard let stored = lists[filter.name] else {
      throw Failure(.missing, "the cache has no list \(filter.name.quoted)")
    }
    state = stored
    let members = filter.members.compactMap { $0.listName.flatMap { lists[$0] } }
    state.attemptedAt = members.compactMap(\.attemptedAt).max()
    state.lastError = Self.sharedError(of: filter, lists: lists)
    state.hasFailed = false

    let supplies = Self.supplies(of: filter, lists: lists, at: now)
    guard let lifetime = Self.lifetime(of: filter, from: supplies.values) else {
      if members.contains(where: { $0.lifetime != nil || $0.isLeftOut }) {
        state.lifetime = stored.lifetime?.ending(by: now)
      } else {
        state.lifetime = nil
      }
      state.wholeUntil = nil
      state.builtFrom = nil
      if state != stored { step = .close }
      return
    }
    let (offers, digest) = Self.offers(of: filter, supplies: supplies, stocks: stocks)
    let isCurrent = digest == stored.builtFrom
    // A filter that has failed is left to grow stale, until its members have something else.
    if isCurrent, stored.hasFailed {
      state = stored
      return
    }
    state.lifetime = lifetime
    state.builtFrom = digest
    if filter.list.kind == .usersFilter {
      let keptEnds = filter.members.compactMap { $0.keepingSource.flatMap { stocks[$0]?.nextEnd } }
      state.wholeUntil = (supplies.values.map(\.wholeUntil) + keptEnds).min()
    }
    if !isCurrent { step = .evaluate(offers) } else if state != stored { step = .saveState }
  }

  /// A filter shows its members' trouble only if they are all in trouble.
  private static func sharedError(of filter: Filter, lists: [String: Standing]) -> String? {
    let names = filter.members.compactMap(\.listName)
    guard names.allSatisfy({ lists[$0]?.lastError != nil }), let first = names.first,
      let error = lists[first]?.lastError
    else { return nil }
    return filter.list.kind == .usersFilter ? "\(first): \(error)" : error
  }

  private static func supplies(
    of filter: Filter, lists: [String: Standing], at now: Date
  ) -> [Filter.Member: Supply] {
    var supplies: [Filter.Member: Supply] = [:]
    for name in filter.members {
      guard let member = name.listName.flatMap({ lists[$0] }), let lifetime = member.lifetime
      else { continue }
      let keptUntil: Date? = if case .listOfSource = name { member.keptUntil } else { nil }
      let end = max(lifetime.expiresAt, keptUntil ?? .distantPast)
      if end > now { supplies[name] = Supply(member: member, lifetime: lifetime, end: end) }
    }
    guard filter.list.kind == .builtInFilter, let lastEnd = supplies.values.map(\.end).max() else {
      return supplies
    }
    // It expires with its first member, so one that has failed for long is left out in good time.
    return supplies.filter { $0.value.end > lastEnd - filter.list.source.schedule.maxAge / 2 }
  }

  /// A filter is as fresh as its freshest member. A user's lasts until its last member expires,
  /// since readers hide each expired entry. Those of format 1 do not, and can read a built-in one.
  private static func lifetime(
    of filter: Filter, from supplies: some Collection<Supply>
  ) -> Lifetime? {
    let ends = supplies.map(\.end)
    guard let refreshedAt = supplies.map(\.lifetime.refreshedAt).max(),
      let staleAt = supplies.map(\.lifetime.staleAt).max(),
      let expiresAt = filter.list.kind == .usersFilter ? ends.max() : ends.min()
    else { return nil }
    return Lifetime(refreshedAt: refreshedAt, staleAt: staleAt, expiresAt: expiresAt)
  }

  /// The digest changes whenever the query may give another result.
  private static func offers(
    of filter: Filter, supplies: [Filter.Member: Supply], stocks: [String: KeptTable.Stock]
  ) -> (offers: [FilterQuery.Offer], digest: String) {
    var offers: [FilterQuery.Offer] = []
    var digest = Checksum()
    for name in filter.members {
      if let member = supplies[name]?.member {
        offers.append(.list(key: member.key, length: member.length))
        // No two lists ever have the same revision.
        digest.add(member.revision)
        if filter.query.changesWithTime { digest.add(member.attemptedAt?.unixSeconds) }
      } else if let source = name.keepingSource, let stock = stocks[source] {
        offers.append(.kept(source: source))
        digest.add(stock.duration.wholeSeconds)
        digest.add(stock.editCount)
        digest.add(stock.nextEnd?.unixSeconds)
      }
    }
    return (offers, digest.hex)
  }
}

extension Filter.Member {
  var listName: String? {
    switch self {
    case .list(let name), .listOfSource(let name): name
    case .kept: nil
    }
  }

  var keepingSource: String? {
    if case .kept(let source) = self { source } else { nil }
  }
}

extension Lifetime {
  fileprivate func ending(by time: Date) -> Lifetime {
    Lifetime(refreshedAt: refreshedAt, staleAt: staleAt, expiresAt: min(expiresAt, time))
  }
}
