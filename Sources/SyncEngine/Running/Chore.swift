import FoundationEssentials
import SyncCore
import SyncStore

/// Something that has happened behind the worker's back, or with time, and is to be mended.
enum Chore: Sendable {
  /// `clear` releases the database, also from under a daemon. And a file that has been replaced
  /// may have other lists.
  case adoptConfig
  /// There is room again for some lists, or it is time to see whether they have shrunk.
  case letIn([ListTable.LeftOut])
  case followClockBack
  /// The cache has been upgraded.
  case repeatFilters
  case openQuotaDay(QuotaLedger)
  /// Damage where the worker never reads would otherwise wait for a reader to find it.
  case checkIntegrity
  /// A new file's first check is a day away.
  case scheduleIntegrityCheck

  private static let timeBetweenIntegrityChecks = Duration.days(1)

  /// Mostly there is none. While jobs run, the size of a list that is left out may not be known.
  static func all(in tables: Tables, config: Config, isIdle: Bool, at now: Date) throws -> [Chore] {
    var chores: [Chore] = []
    if try tables.settings.owningConfig != config.path || tables.lists.count() != config.lists.count
    {
      chores.append(.adoptConfig)
    }
    let returning = isIdle ? try tables.returningLists(at: now) : []
    if !returning.isEmpty { chores.append(.letIn(returning)) }
    if try tables.lists.hasAttempt(after: now + ClockTrust.toleratedError) {
      chores.append(.followClockBack)
    }
    if try tables.settings.isSet(.filtersAreOutdated) { chores.append(.repeatFilters) }
    for ledger in config.sources.compactMap(QuotaLedger.init) {
      if try !ledger.isDayOpen(in: tables, at: now) { chores.append(.openQuotaDay(ledger)) }
    }
    guard let lastCheck = try tables.settings.time(.lastIntegrityCheck) else {
      return chores + [.scheduleIntegrityCheck]
    }
    let distance = max(now.since(lastCheck), lastCheck.since(now))
    return distance >= timeBetweenIntegrityChecks ? chores + [.checkIntegrity] : chores
  }

  func apply(to tables: Tables, config: Config, at now: Date) throws {
    switch self {
    case .adoptConfig:
      try ConfigReconciler(config: config, tables: tables, now: now).adopt()
    case .letIn(let lists):
      for list in lists { try tables.lists.letIn(list.key) }
    case .followClockBack:
      // Which of the two times was wrong is not known yet, so only the schedule follows the clock.
      try tables.lists.rewind(to: now)
      try tables.pauses.rewind(to: now)
      try tables.settings.set(.clockWentBack, to: now)
    case .repeatFilters:
      try FilterRebuild.followUpgrade(of: config.filters, in: tables)
    case .openQuotaDay(let ledger):
      try ledger.openDay(in: tables, at: now)
    case .checkIntegrity, .scheduleIntegrityCheck:
      try tables.settings.set(.lastIntegrityCheck, to: now)
    }
  }
}
