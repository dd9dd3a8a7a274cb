import SyncCore
import SyncSources

/// One job on one entry, outside of any list: for a reader that asks for it, or a stream that says it has changed.
struct EntryRefresh {
  let ids: [String]
  let source: ConfiguredSource
  let withThread: Bool
  let services: Services
  let limits: Limits

  /// Also returns the ids that the origin does not have.
  func run() async -> (outcome: Outcome, missing: [String]) {
    var outcome = Outcome(subject: "\(source.name) \(ids.first ?? "")".shortened(to: 100))
    do {
      let session = try FetchSession(
        source, services: services, isManual: true, bodyLimit: limits.maxBody)
      let results = try await ids.concurrentMap(width: source.connections) {
        [source, withThread] id in
        await Result {
          try await source.source.entry(id: id, withThread: withThread, fetcher: session.fetcher)
        }
      }
      try Task.checkCancellation()
      let now = services.clock.now
      let lifetime = Lifetime(
        refreshedAt: now,
        staleAt: source.schedule.staleTime(refreshedAt: now, interval: source.schedule.every),
        expiresAt: now + source.schedule.maxAge)
      let drafts = results.compactMap { try? $0.get() }
      try session.records.commit { db in
        guard !drafts.isEmpty else { return }
        try db.switchAccount(of: source, keeping: nil)
        var writer = EntryWriter(db, source: source.name, lifetime: lifetime)
        for draft in drafts { _ = try writer.save(draft) }
        try writer.finish()
      }
      let missing = zip(ids, results).compactMap { id, result in
        if case .success(nil) = result { id } else { nil }
      }
      let absence =
        missing.isEmpty ? nil : Failure(.missing, "the origin has no such entry, or it was removed")
      outcome.failure = results.lazy.compactMap(\.failure).first.map(source.scrubbed) ?? absence
      outcome.activity = session.records.activity
      return (outcome, missing)
    } catch {
      outcome.failure = source.scrubbed(Failure(error))
      return (outcome, [])
    }
  }
}
