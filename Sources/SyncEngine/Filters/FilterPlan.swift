import FoundationEssentials
import SyncCore
import SyncStore

/// What it takes to bring a filter in step with its members. It follows from their states alone, so
/// it does not matter who has changed them, or whether a process was killed in between.
struct FilterPlan {
  typealias Standing = FilterTable.Standing

  enum Step {
    case nothing
    /// Its entries are still right.
    case saveState
    case evaluate(Offers)
    /// No member has anything to show.
    case close
  }

  private struct List {
    let name: String
    let standing: Standing
    /// When its last entries expire.
    let end: Date
  }

  /// A member, as it is stored.
  private enum Input {
    case list(List)
    case kept(source: String, KeptTable.Stock)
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
    let inputs = filter.members.compactMap { Self.input(for: $0, lists: lists, stocks: stocks) }
    var members: [List] = []
    for case .list(let list) in inputs { members.append(list) }
    state = stored
    state.attemptedAt = members.compactMap(\.standing.attemptedAt).max()
    state.lastError = Self.sharedError(of: members)
    state.hasFailed = false

    let usable = members.filter { $0.end > now }
    guard let lifetime = Self.lifetime(from: usable) else {
      let isAnyLoaded = members.contains { $0.standing.lifetime != nil || $0.standing.isLeftOut }
      state.lifetime = isAnyLoaded ? stored.lifetime?.ending(by: now) : nil
      state.wholeUntil = nil
      state.builtFrom = nil
      if state != stored { step = .close }
      return
    }
    let (offers, digest) = Self.offers(of: inputs, in: filter, at: now)
    let isCurrent = digest == stored.builtFrom
    // A filter that has failed is left to grow stale, until its members have something else.
    if isCurrent, stored.hasFailed {
      state = stored
      return
    }
    state.lifetime = lifetime
    state.builtFrom = digest
    var ends = usable.map { $0.standing.wholeUntil ?? $0.end }
    for case .kept(_, let stock) in inputs { ends.append(stock.nextEnd ?? .distantFuture) }
    state.wholeUntil = ends.min()
    if !isCurrent {
      step = .evaluate(offers)
    } else if state != stored {
      step = .saveState
    }
  }

  /// Whether old entries may only be filling the places of a member that is about to be back: from
  /// a first load, a long time offline or other headers. Those are shown, but do not arrive.
  ///
  /// A member that has been failing is not waited for, or many such could hold up all arrivals.
  static func isProvisional(
    _ filter: Filter, lists: [String: Standing], loading: Set<String>, at now: Date
  ) -> Bool {
    guard filter.isLimited else { return false }
    return filter.fetchedLists.contains { list in
      guard loading.contains(list.name), let standing = lists[list.name] else { return false }
      let isAway = standing.expiry <= list.source.schedule.earliestReusableExpiry(at: now)
      return isAway && !standing.hasFailed
    }
  }

  private static func input(
    for member: Filter.Member, lists: [String: Standing], stocks: [String: KeptTable.Stock]
  ) -> Input? {
    switch member {
    case .list(let name):
      lists[name].map { .list(List(name: name, standing: $0, end: $0.expiry)) }
    case .listOfSource(let name):
      lists[name].map { .list(List(name: name, standing: $0, end: $0.expiryOfWhatIsKept)) }
    case .kept(let source):
      stocks[source].map { .kept(source: source, $0) }
    }
  }

  /// A filter shows its members' trouble only if they are all in trouble.
  private static func sharedError(of members: [List]) -> String? {
    guard members.allSatisfy({ $0.standing.lastError != nil }), let first = members.first,
      let error = first.standing.lastError
    else { return nil }
    return "\(first.name): \(error)"
  }

  /// A filter is as fresh as its freshest member. It lasts until its last member expires, since
  /// readers hide each expired entry.
  private static func lifetime(from members: [List]) -> Lifetime? {
    let lifetimes = members.compactMap(\.standing.lifetime)
    guard let refreshedAt = lifetimes.map(\.refreshedAt).max(),
      let staleAt = lifetimes.map(\.staleAt).max(),
      let expiresAt = members.map(\.end).max()
    else { return nil }
    return Lifetime(refreshedAt: refreshedAt, staleAt: staleAt, expiresAt: expiresAt)
  }

  /// The digest changes whenever the query may give another result.
  private static func offers(
    of inputs: [Input], in filter: Filter, at now: Date
  ) -> (offers: Offers, digest: String) {
    let changesWithTime = filter.query.changesWithTime
    var offers = Offers()
    var digest = Checksum()
    for input in inputs {
      switch input {
      case .list(let member):
        guard member.end > now else { continue }
        let list = member.standing
        offers.add(list: list.key, length: list.length)
        // No two lists ever have the same revision.
        digest.add(list.revision)
        if changesWithTime { digest.add(list.attemptedAt?.unixSeconds) }
      case .kept(let source, let stock):
        offers.add(keptBy: source)
        digest.add(stock.duration.wholeSeconds)
        digest.add(stock.editCount)
        digest.add(stock.nextEnd?.unixSeconds)
      }
    }
    return (offers, digest.hex)
  }
}

extension FilterTable.Standing {
  fileprivate var expiry: Date { lifetime?.expiresAt ?? .distantPast }
  fileprivate var expiryOfWhatIsKept: Date { max(expiry, keptUntil ?? .distantPast) }
}

extension Lifetime {
  fileprivate func ending(by time: Date) -> Lifetime {
    Lifetime(refreshedAt: refreshedAt, staleAt: staleAt, expiresAt: min(expiresAt, time))
  }
}
