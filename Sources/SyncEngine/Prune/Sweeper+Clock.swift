import FoundationEssentials
import SyncCore
import SyncStore

// What a wrong clock must not delete, and lifetimes that have turned out too long.
extension Sweeper {
  /// Comes before all other work.
  func followClock(vouchedForBy witness: ClockWitness) async throws {
    let notes = try await store.read { try $0.settings.clockNotes }
    if witness == .serverAhead, notes.behindSince == nil {
      try await store.write(makesRoom: true) { [now] tables in
        try tables.settings.set(.clockWasBehind, to: tables.settings.laterOfTrustedTime(and: now))
      }
    }
    let trust = ClockTrust(notes, witness: witness, at: now)
    switch trust {
    case .unchanged:
      return
    case .doubted(let since):
      trustedTime = since
      return
    case .adopted, .goneBack: break
    case .wasAhead, .staysBack, .wasBehind: report.hasMovedTimes = true
    }
    try await store.write(makesRoom: true) { [now] tables in
      try tables.follow(trust, isConfirmed: witness == .server, at: now)
    }
  }

  /// Applies a `max_age` that is lower than the one under which a source's data was stored, and
  /// returns those values by their sources' names.
  func shortenLifetimes(under config: Config) async throws -> [String: Duration] {
    let stored = try await store.read { try $0.sources.maxAges() }
    var lower: [String: Duration] = [:]
    for source in config.sources where source.traits.fetches {
      let maxAge = source.schedule.maxAge
      if maxAge.wholeSeconds < stored[source.name]?.wholeSeconds ?? 0 {
        lower[source.name] = maxAge
      }
    }
    for cap in LifetimeCap.all(for: lower) {
      for kind in LifetimeCap.Kind.allCases {
        let keys = try await store.read { try cap.keys(of: kind, in: $0) }
        try await store.writeInSteps(keys) { tables, keys in
          try cap.apply(to: Array(keys), of: kind, in: tables)
        }
      }
    }
    return lower
  }
}

extension Tables {
  fileprivate func follow(_ trust: ClockTrust, isConfirmed: Bool, at now: Date) throws {
    switch trust {
    case .unchanged, .doubted: return
    case .goneBack: return try settings.set(.clockWentBack, to: now)
    case .adopted: break
    case .wasBehind(let time): try restartLifetimes(begunAfter: time, at: now)
    case .staysBack: try setTimesBack(to: now)
    case .wasAhead:
      try restartLifetimes(begunAfter: now, at: now)
      try setTimesBack(to: now)
    }
    try settings.set(.trusted, to: now)
    if isConfirmed {
      try settings.set(.confirmed, to: now)
      try settings.set(.clockWasBehind, to: nil)
    }
    // Pruning may have been put off for a doubt.
    if try settings.time(.nextExpiry) ?? now <= now { try settings.schedulePruning() }
  }
}
