import FoundationEssentials
import SyncCore
import SyncStore

/// Brings the database in line with a config: which lists there are, and on what terms.
struct ConfigReconciler {
  let config: Config
  let tables: Tables
  let now: Date

  /// Writes nothing if the config is as it was.
  func adopt() throws {
    try tables.settings.setOwningConfig(config.path)
    if try tables.settings.limits != config.limits { try tables.settings.setLimits(config.limits) }
    var rank = 1
    for source in config.sources {
      try adoptTerms(of: source)
      try adoptLists(of: source, rank: &rank)
    }
    try removeWhatHasLeft()
  }

  /// Leaves the lists as they are.
  func adoptOnlyLimits() throws {
    try tables.settings.setLimits(config.limits)
    try limitLifetimes()
  }

  func limitLifetimes() throws {
    for source in config.sources {
      try tables.limitLifetimes(of: source.name, to: source.schedule.maxAge, at: now)
    }
  }

  private func adoptTerms(of source: ConfiguredSource) throws {
    let schedule = source.schedule
    let new = SourceTable.Terms(
      type: source.traits.type, every: schedule.every, maxAge: schedule.maxAge)
    let old = try tables.sources.terms(of: source.name)
    guard new != old else { return }
    if let old, old.type != new.type { try tables.clear(source: source.name) }
    try tables.sources.setTerms(new, of: source.name)
    try tables.lists.reschedule(source: source.name, every: schedule.every)
    try tables.limitLifetimes(of: source.name, to: schedule.maxAge, at: now)
  }

  private func adoptLists(of source: ConfiguredSource, rank: inout Int) throws {
    // Without its secrets a source looks changed, but is to stay as it is.
    let isUsable = try source.obstacle(in: tables) == nil
    if isUsable { try source.adoptQuota(in: tables) }
    let digester = try tables.settings.digester
    let account = source.account
    for list in source.lists {
      let description = ListTable.Description(
        name: list.name, source: source.name, rank: rank, title: list.definition.title,
        pageSize: list.definition.pageSize, isMerged: list.isMerged)
      rank += 1
      try tables.lists.describe(description)
      guard isUsable else { continue }
      let digest = digester.digest(account + " " + list.definition.signature)
      let hasChanged = try tables.lists.redefine(description, as: digest)
      // What was gone for one account may be there for another.
      if hasChanged, !account.isEmpty { try tables.pauses.liftGone(earnedBy: source.name) }
    }
  }

  private func removeWhatHasLeft() throws {
    for list in try tables.lists.all() where config.list(named: list.name) == nil {
      try tables.clear(list: list.name, of: list.source)
      try tables.lists.delete(list.name)
    }
    for name in try tables.sources.names() where config.source(named: name) == nil {
      try tables.clear(source: name)
      try tables.sources.delete(name)
    }
  }
}
