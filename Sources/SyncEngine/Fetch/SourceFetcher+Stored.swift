import FoundationEssentials
import SyncCache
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

  @Loop func states(ofLists keys: [String]) async throws -> [String: String] {
    guard !keys.isEmpty else { return [:] }
    return try await services.store.read { [source] tables in
      let byName = try tables.lists.sourceStates(of: keys.map(source.name(ofList:)))
      return keys.reduce(into: [:]) { $0[$1] = byName[source.name(ofList: $1)] }
    }
  }

  /// A refresh by hand reads every thread whole.
  @Loop func threadStates() async throws -> [String: Draft.Thread.State] {
    guard plan?.job.trigger != .hand else { return [:] }
    let restingSince = services.clock.now - Draft.Thread.longestRest + source.schedule.slack
    let summaries = try await services.store.read { [source, leastExpiry] in
      try $0.threads.summaries(
        of: source.name, readWholeAfter: restingSince, lastingBeyond: leastExpiry)
    }
    return summaries.mapValues { Draft.Thread.State(outline: $0.outline, note: $0.note) }
  }

  @Loop func storedComments(of id: String) async throws -> [Comment]? {
    try await services.store.read { [source, now = services.clock.now] tables in
      guard let key = try tables.entries.find(id, of: source.name)?.key,
        try tables.threads.summary(of: key, at: now) != nil
      else { return nil }
      return try tables.comments.comments(on: key).map(\.comment)
    }
  }

  private var leastExpiry: Date { source.schedule.earliestReusableExpiry(at: services.clock.now) }
}
