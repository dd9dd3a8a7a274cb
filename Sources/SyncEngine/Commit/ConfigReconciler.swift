import FoundationEssentials
import SyncCore
import SyncStore

/// Brings the database in line with a config: which lists there are, and on what terms.
struct ConfigReconciler {
  let config: Config
  let tables: Tables
  let now: Date

  /// Writes nothing if the config is as it was. What has left the config is for the `Pruner`.
  func adopt() throws {
    try tables.settings.setOwningConfig(config.path)
    try tables.settings.setFilterDigest(config.filterDigest)
    if try tables.settings.limits != config.limits { try tables.settings.setLimits(config.limits) }
    var rank = 1
    for source in config.sources {
      try adoptTerms(of: source)
      try tables.kept.setDuration(source.keep, retention: source.traits.retention, of: source.name)
      try adoptLists(of: source, rank: &rank)
    }
  }

  private func adoptTerms(of source: ConfiguredSource) throws {
    let schedule = source.schedule
    let new = SourceTable.Terms(
      type: source.traits.type, every: schedule.every, maxAge: schedule.maxAge)
    let old = try tables.sources.terms(of: source.name)
    guard new != old else { return }
    try tables.sources.setTerms(new, of: source.name)
    guard let old else { return }
    if new.type != old.type { try tables.sources.beginClearing([source.name]) }
    try tables.lists.reschedule(source: source.name, every: schedule.every)
    // The `Pruner` has done this in steps, unless the file has just been replaced.
    if new.maxAge < old.maxAge, source.traits.fetches {
      try LifetimeCap(sources: [source.name], maxAge: new.maxAge, at: now).apply(to: tables)
    }
  }

  private func adoptLists(of source: ConfiguredSource, rank: inout Int) throws {
    // Without its secrets a source looks changed, but is to stay as it is.
    let isUsable = try source.obstacle(in: tables) == nil
    if isUsable { try source.adoptQuota(in: tables) }
    let digester = try tables.settings.digester
    let account = source.account
    let lists = source.lists.map { list in
      (list: list, digest: digester.digest(account + " " + list.definition.signature))
    }
    if isUsable { try followNewNames(of: lists, in: source) }
    var hasChanged = false
    for (list, digest) in lists {
      let description = ListTable.Description(
        name: list.name, source: source.name, rank: rank, title: list.definition.title,
        pageSize: list.definition.pageSize, kind: list.kind)
      rank += 1
      try tables.lists.describe(description)
      guard isUsable else { continue }
      if try tables.lists.redefine(description, as: digest) { hasChanged = true }
    }
    // What was gone for one account may be there for another.
    if hasChanged, !account.isEmpty { try tables.pauses.liftGone(earnedBy: source.name) }
  }

  /// A feed that has another title in the OPML file keeps its posts, what it has kept, and what has
  /// arrived on it.
  private func followNewNames(
    of lists: [(list: ConfiguredList, digest: String)], in source: ConfiguredSource
  ) throws {
    let renamable = lists.filter(\.list.definition.isKnownBySignature)
    guard !renamable.isEmpty else { return }
    let stored = try tables.lists.byDefinition(in: source.name)
    for (list, digest) in renamable {
      guard let old = stored[digest], old.name != list.name else { continue }
      try tables.lists.rename(old.key, to: list.name)
    }
  }
}

extension [ConfiguredSource] {
  /// One for each `max_age` that they have. A filter's times are those of its members.
  func lifetimeCaps(at now: Date) -> [LifetimeCap] {
    Dictionary(grouping: filter(\.traits.fetches), by: \.schedule.maxAge).map { maxAge, sources in
      LifetimeCap(sources: sources.map(\.name), maxAge: maxAge, at: now)
    }
  }
}
