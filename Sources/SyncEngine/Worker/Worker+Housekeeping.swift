import FoundationEssentials
import SyncCore

extension Worker {
  /// Mends what may have happened behind the worker's back. It writes nothing if all is well.
  func keepHouse() throws {
    let now = services.clock.now
    let isIdle = jobs.jobs.isEmpty
    let isCheckDue = try store.write(makesRoom: true) { db in
      // `clear` releases the database, also from under a daemon.
      if try db.setting("config", read: { $0.text(0) }) != config.path {
        try db.adopt(config, at: now)
      }
      if try db.isAhead(of: now) {
        services.log.warning(
          "the clock has gone back; refreshing what was stored under later times")
        try db.rewind(to: now, sources: config.sources)
      }
      for source in config.sources {
        try source.ledger?.open(in: db, at: now)
        for list in source.lists
        where try isIdle && list.plan.mergedKeys != nil && db.needsMerging(list) {
          try db.merge(list, schedule: source.schedule, at: now)
        }
      }
      // Damage where the worker never reads would otherwise wait for a reader to find it.
      let last = try db.setting("checked_at") { $0.date(0) }
      let isDue = last.map { abs(now.since($0).seconds) >= 86400 }
      if isDue != false { try db.set("checked_at", to: now) }
      return isDue == true
    }
    if isCheckDue { try store.verify(thoroughly: true) }
  }
}
