import SyncCore

// Lists such as `latest`, which are made of other lists.
extension Worker {
  /// Merging reads every member, so it is done once they have all ended, and every second while one is slow.
  func merge(_ list: ConfiguredList, after members: [Task<Outcome, Never>]) -> Task<Outcome, Never>
  {
    let progress = Locked((ended: 0, merged: 0))
    let interim = jobs.spawn { [self] in
      while true {
        try await Alarm.sleep(for: .seconds(1))
        let isBehind = progress.withLock { progress in
          defer { progress.merged = progress.ended }
          return progress.merged < progress.ended
        }
        if isBehind { _ = try mergeNow(list) }
      }
    }
    for member in members {
      jobs.spawn {
        _ = await member.value
        progress.withLock { $0.ended += 1 }
      }
    }
    return jobs.spawn(for: list.name) { [self] in
      for member in members { _ = await member.value }
      interim.cancel()
      let state = try mergeNow(list)
      var outcome = Outcome(subject: list.name)
      if state.expiresAt != nil { outcome.entryCount = state.entryCount }
      return outcome
    }
  }

  private func mergeNow(_ list: ConfiguredList) throws -> ListState {
    try store.write { db in
      if let schedule = sources[list.sourceName]?.schedule {
        try db.merge(list, schedule: schedule, at: services.clock.now)
      }
      return try db.state(ofList: list.name)
    }
  }
}
