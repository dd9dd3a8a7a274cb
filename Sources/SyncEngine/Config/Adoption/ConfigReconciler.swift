import FoundationEssentials
import SyncCore
import SyncStore

/// Brings the database in line with a config: which lists there are, and on what terms. It deletes no
/// entry. What has left the config is hidden, and the `Pruner` ends it by time or for room.
struct ConfigReconciler {
  /// A configured list, with the digests by which it is known in the store.
  private struct Digested {
    let list: ConfiguredList
    /// Nil if a secret is missing. The source then looks changed, but is to stay as it is.
    let definition: String?
    let digester: Digester

    var requests: String {
      guard !list.definition.requests.isEmpty else { return "" }
      let account = list.isFilter ? "" : list.source.account
      return digester.digest("\(list.source.traits.type) \(account) \(list.definition.requests)")
    }
  }

  let config: Config
  let tables: Tables
  let now: Date

  /// Writes nothing if the config is as it was.
  func adopt() throws {
    try tables.settings.setOwningConfig(config.path)
    try tables.responses.outdateAllUnlessReadBy(release: productVersion)
    try tables.settings.setFilterDigest(config.filterDigest)
    try tables.downloads.adopt(wishes: config.downloadDigest)
    if try tables.settings.limits != config.limits { try tables.settings.setLimits(config.limits) }

    let lists = try digestedLists()
    var stored = try tables.lists.all()
    let definitions = Dictionary(stored.map { ($0.name, $0.definition) }) { first, _ in first }
    let mayHaveHeirs =
      !stored.isEmpty && lists.contains { definitions[$0.list.name] != $0.definition }
    let succession = Succession(tables: tables, now: now)
    if mayHaveHeirs {
      try succession.freeNamesOfFilters(in: config)
      try succession.takeOverSources(for: heirs(among: lists))
    }
    for source in config.sources { try adoptTerms(of: source) }
    if mayHaveHeirs {
      try succession.takeOverLists(for: heirs(among: lists), under: config)
      stored = try tables.lists.all()
    }
    try adopt(lists, over: stored)
    try hideWhatHasLeft()
  }

  private func digestedLists() throws -> [Digested] {
    let digester = try tables.settings.digester
    return try config.sources.flatMap { source in
      let isUsable = try source.obstacle(in: tables) == nil
      let account = source.account
      return source.lists.map { list in
        let definition = isUsable ? digester.digest(account + " " + list.definition.signature) : nil
        return Digested(list: list, definition: definition, digester: digester)
      }
    }
  }

  /// A user's filter is known by its whole definition here, and a `latest` only goes with its source.
  private func heirs(among lists: [Digested]) throws -> Heirs {
    let wanted = lists.map { digested in
      let list = digested.list
      var requests = digested.definition == nil ? nil : digested.requests.nonEmpty
      if list.isFilter { requests = list.name == list.source.name ? digested.definition : nil }
      return Heirs.Wanted(
        name: list.name, source: list.source.name, requests: requests,
        isFilter: list.isFilter, ownsEntries: list.definition.idPrefix != nil,
        isKnownByAddress: list.definition.isKnownByAddress)
    }
    // A list that was renamed along with the upgrade to format 3 has only its definition to go by.
    let byDefinition = Dictionary(grouping: zip(lists, wanted), by: \.0.definition)
    let stored = try tables.lists.all().map { list in
      var list = list
      if list.isFilter { list.requests = list.name == list.source ? list.definition : nil }
      guard list.requests == nil, list.definition != nil else { return list }
      let alike = byDefinition[list.definition]?.map(\.1) ?? []
      let key = list.name.cut(at: "/").tail
      list.requests = alike.first { $0.ownsEntries || $0.name.cut(at: "/").tail == key }?.requests
      return list
    }
    return Heirs(wanted: wanted, stored: stored)
  }

  private func adoptTerms(of source: ConfiguredSource) throws {
    let schedule = source.schedule
    let new = SourceTable.Terms(
      type: source.traits.type, every: schedule.every, allowsRhythms: source.allowsRhythms,
      maxAge: schedule.maxAge)
    let old = try tables.sources.terms(of: source.name)
    if new != old { try tables.sources.setTerms(new, of: source.name) }
    if let old, new.outdateDueTimes(setUnder: old) {
      try tables.lists.reschedule(source: source.name, every: schedule.every)
      // The `Pruner` has done this in steps, unless the file has just been replaced.
      if new.maxAge < old.maxAge, source.traits.fetches {
        try LifetimeCap(sources: [source.name], maxAge: new.maxAge).apply(to: tables)
      }
    }
    try tables.sources.setFetchable(config.fetchable(from: source), of: source.name)
    try tables.kept.setDuration(
      source.keep, retention: source.traits.retention, of: source.name, at: now)
    if try source.obstacle(in: tables) == nil { try source.adoptQuota(in: tables) }
  }

  private func adopt(_ lists: [Digested], over stored: [ListTable.Label]) throws {
    let byName = Dictionary(stored.map { ($0.name, $0) }) { first, _ in first }
    var prefixes = stored.idPrefixesBySource
    var redefinedSources: Set<String> = []
    for (rank, digested) in zip(1..., lists) {
      let list = digested.list
      var old = byName[list.name]
      if let namesake = old, namesake.isFilter != list.isFilter {
        try tables.lists.setAside(list.name)
        old = nil
      }
      if let old, old.isRemoved { try tables.lists.restore(old.key) }
      let description = ListTable.Description(list, rank: rank)
      try tables.lists.describe(description, storedAs: old)

      guard let definition = digested.definition else { continue }
      if old?.definition != definition {
        try tables.lists.redefine(description, as: definition)
        if old != nil { redefinedSources.insert(list.source.name) }
      }
      if old?.definition != definition || old?.requests == nil {
        let keptPrefix = list.definition.hasPosts ? old?.idPrefix : nil
        let prefix =
          keptPrefix ?? list.takeIDPrefix(besides: &prefixes[list.source.name, default: []])
        try tables.lists.identify(list.name, requests: digested.requests, idPrefix: prefix)
      }
    }
    // What was gone may be there for other headers, and an old address needs no pause.
    for source in redefinedSources { try tables.pauses.liftGone(earnedBy: source) }
  }

  private func hideWhatHasLeft() throws {
    try tables.sources.setConfigured(config.sources.map(\.name))
    guard try tables.lists.count() > config.lists.count else { return }
    for list in try tables.lists.all() where !list.isRemoved && config.list(named: list.name) == nil
    {
      try tables.lists.remove(list, at: now)
    }
    try tables.filters.expectExpiredEntries()
  }
}

extension SourceTable.Terms {
  /// A rhythm simply begins with each list's next refresh.
  fileprivate func outdateDueTimes(setUnder old: Self) -> Bool {
    let hasLostRhythm = old.allowsRhythms && !allowsRhythms
    return hasLostRhythm || (type, every, maxAge) != (old.type, old.every, old.maxAge)
  }
}

extension ListTable.Description {
  fileprivate init(_ list: ConfiguredList, rank: Int) {
    self.init(
      name: list.name, source: list.source.name, rank: rank, title: list.definition.title,
      pageSize: list.definition.pageSize, isFilter: list.isFilter)
    keepsPageSize = list.definition.takesPageSizeFromOrigin
  }
}
