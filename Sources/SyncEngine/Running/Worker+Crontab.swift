import SyncCore

extension Worker {
  /// A rhythm takes requests from quiet lists for the sake of busy ones. If runs are a whole interval
  /// apart, the busy ones cannot have them, and so each run refreshes each list.
  package func allow(forRunsEvery gap: Duration) async throws {
    @Sendable func isWithinGap(_ interval: Duration, of source: ConfiguredSource) -> Bool {
      interval - source.schedule.slack <= gap
    }

    let sources = config.sources.filter {
      $0.allowsRhythms && isWithinGap($0.schedule.every, of: $0)
    }
    guard !sources.isEmpty else { return }
    try await services.store.write(makesRoom: true) { [now = services.clock.now] tables in
      for source in sources {
        let paced = try QuotaLedger(source)?.pacedIntervals(in: tables, at: now)
        guard let interval = source.schedule.meanInterval(paced: paced),
          isWithinGap(interval, of: source)
        else { continue }
        try tables.lists.bringRhythmsForward(of: source.name, every: interval)
      }
    }
  }
}
