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
    try tables.settings.setArticleDigest(config.articleDigest)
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
    let lists = source.lists
    let digests = lists.map { digester.digest(account + " " + $0.definition.signature) }
    let stored = try tables.lists.byDefinition(in: source.name)
    // A feed with another title keeps its posts, what it has kept, and what has arrived on it.
    for (list, digest) in zip(lists, digests) where isUsable && list.definition.isKnownBySignature {
      // The posts of a source's only feed have ids of another form.
      guard let old = stored[digest], old.name != list.name, old.name != source.name else {
        continue
      }
      try tables.lists.rename(old.key, to: list.name)
    }
    var hasChanged = false
    for (list, digest) in zip(lists, digests) {
      var description = ListTable.Description(
        name: list.name, source: source.name, rank: rank, title: list.definition.title,
        pageSize: list.definition.pageSize, kind: list.kind)
      description.keepsPageSize = list.definition.takesPageSizeFromOrigin
      description.keepsSourceState = list.definition.keepsSourceState
      rank += 1
      try tables.lists.describe(description)
      guard isUsable, stored[digest]?.name != list.name else { continue }
      if try tables.lists.redefine(description, as: digest) { hasChanged = true }
    }
    // What was gone for one account may be there for another.
    if hasChanged, !account.isEmpty { try tables.pauses.liftGone(earnedBy: source.name) }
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
