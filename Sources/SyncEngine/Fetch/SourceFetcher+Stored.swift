import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

// What a source may know of the store.
extension SourceFetcher {
  @Loop func storedEntries() async throws -> [String: Draft] {
    guard let key = plan?.state.key else { return [:] }
    let contents = try await services.store.read { [leastExpiry] in
      try $0.listings.contents(of: key, lastingBeyond: leastExpiry)
    }
    let drafts = contents.map { Draft($0.entry, fetchNumber: $0.fetchNumber) }
    return Dictionary(drafts.map { ($0.id, $0) }) { first, _ in first }
  }

  @Loop func storedIDs(among ids: [String]) async throws -> Set<String> {
    try await services.store.read { [source, leastExpiry] in
      Set(try $0.entries.ids(among: ids, of: source.name, lastingBeyond: leastExpiry))
    }
  }

  /// A refresh by hand loads every thread.
  @Loop func threadOutlines() async throws -> [String: Int] {
    guard plan?.job.trigger != .hand else { return [:] }
    let leastLoadTime = services.clock.now - Draft.Thread.longestRest + source.schedule.slack
    return try await services.store.read { [source, leastExpiry] in
      try $0.threads.outlines(
        of: source.name, loadedAfter: leastLoadTime, lastingBeyond: leastExpiry)
    }
  }

  private var leastExpiry: Date { source.schedule.earliestReusableExpiry(at: services.clock.now) }
}
