import SyncCore
import SyncSources
import SyncStore

/// One job on entries outside of any list: for a reader that asks for one, or a stream that says
/// that some have changed.
@Loop struct EntryRefresh {
  let job: Job
  let ids: [String]
  let source: ConfiguredSource
  let limits: Limits
  let services: Services

  func run() async -> Outcome {
    var outcome = Outcome(subject: job.subject)
    do {
      guard let loader = source.loader as? any SingleEntrySource else {
        let type = source.traits.type
        throw Failure(
          .missing, "a \(type) source cannot fetch a single entry; refresh its list instead")
      }
      let fetcher = try await SourceFetcher(
        source, trigger: job.trigger, bodyLimit: limits.maxBody, services: services)
      defer { fetcher.close() }
      let withThread = job.trigger == .hand
      let results = try await fetcher.each(ids) { id in
        try await loader.loadEntry(id: id, withThread: withThread, through: fetcher)
      }
      try await commit(results.compactMap { $0.success ?? nil }, in: fetcher.session)
      outcome.activity = fetcher.session.activity
      for case (let id, .success(nil)) in zip(ids, results) {
        outcome.missingIDs.append(id)
      }
      outcome.failure = results.compactMap(\.failure).first.map(source.scrubbed)
      // For a stream, an entry that has gone is news rather than a failure.
      if job.trigger == .hand, !outcome.missingIDs.isEmpty {
        outcome.failure = Failure(.missing, "the origin has no such entry, or it was removed")
      }
    } catch {
      outcome.failure = source.scrubbed(error)
    }
    return outcome
  }

  private func commit(_ drafts: [Draft], in session: FetchSession) async throws {
    try Task.checkCancellation()
    guard !drafts.isEmpty else { return try await session.flush() }
    let schedule = source.schedule
    let now = services.clock.now
    try await session.commit { [source, jobFetch = session.firstFetch] tables in
      let lifetime = schedule.lifetime(
        from: try tables.settings.laterOfTrustedTime(and: now), at: now, interval: schedule.every)
      let writer = try EntryWriter(
        tables: tables, source: source.name, list: nil, lifetime: lifetime, jobFetch: jobFetch)
      try tables.entries.unhide(writer.save(drafts))
    }
  }
}
