import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// Hands entries, arrivals and cursors from a name that has left the config to its heir.
struct Succession {
  let tables: Tables
  let now: Date

  /// A source that has become a filter is no name that stays: what it has fetched is not a filter's.
  func freeNamesOfFilters(in config: Config) throws {
    for source in config.sources where !source.traits.fetches {
      guard let stored = try tables.sources.terms(of: source.name),
        stored.type != source.traits.type
      else { continue }
      try tables.renameSource(source.name, to: "\(source.name):\(now.unixSeconds)")
    }
  }

  func takeOverSources(for heirs: Heirs) throws {
    for (old, new) in heirs.sources { try tables.renameSource(old, to: new) }
  }

  /// The heirs' sources have to be stored by now, with their `keep`.
  func takeOverLists(for heirs: Heirs, under config: Config) throws {
    var prefixes = heirs.stored.idPrefixesBySource
    for (old, new) in heirs.lists {
      guard let list = config.list(named: new.name) else { continue }
      let prefix = list.takeIDPrefix(besides: &prefixes[new.source, default: []])
      try moveEntries(of: old, to: list, idPrefix: prefix)
      try tables.lists.rename(old.key, to: new.name)
    }
  }

  /// For the first load of a feed, whose row has this key. Returns whether it has taken over.
  func takeOver(for list: ConfiguredList, key: Int, withPostsOf batch: Batch) throws -> Bool {
    guard try tables.lists.hasRemoved() else { return false }
    let checksums = batch.items.compactMap { $0.draft?.entry.postChecksum }
    let overlaps = try tables.lists.removed(withPosts: checksums, feedTitle: batch.feedTitle)
    guard let old = Heirs.list(ofSamePosts: batch.items.count, among: overlaps) else {
      return false
    }
    try moveEntries(of: old, to: list, idPrefix: tables.lists.state(of: list.name).idPrefix)
    try tables.lists.replace(key, by: old.key)
    try tables.lists.restore(old.key)
    return true
  }

  /// For a filter that is about to get these entries. If nothing has arrived on it yet, it takes over
  /// from one with the same rule that has had most of them. Returns its key from now on.
  func takeOver(forFilter key: Int, withEntries entries: [Int]) throws -> Int {
    guard try tables.lists.hasRemoved(), try tables.arrivals.isEmpty(key) else { return key }
    let candidates = try tables.lists.removed(likeFilter: key, thatHadHalfOf: entries)
    guard candidates.count == 1, let old = candidates.first else { return key }
    try tables.lists.replace(key, by: old)
    try tables.lists.restore(old)
    return old
  }

  /// Within its source, a feed keeps its ids.
  private func moveEntries(of old: ListTable.Label, to list: ConfiguredList, idPrefix: String?)
    throws
  {
    guard let idPrefix, !(list.definition.hasPosts && old.source == list.source.name) else {
      return
    }
    try tables.moveEntries(of: old, to: list.source.name, idPrefix: idPrefix, at: now)
  }
}

extension [ListTable.Label] {
  var idPrefixesBySource: [String: Set<String>] {
    Dictionary(grouping: self, by: \.source).mapValues { Set($0.compactMap(\.idPrefix)) }
  }
}

extension ConfiguredList {
  /// How the ids of a new list start. A feed that once had the same address may have its first choice.
  func takeIDPrefix(besides taken: inout Set<String>) -> String? {
    guard var prefix = definition.idPrefix, definition.hasPosts else { return definition.idPrefix }
    while !taken.insert(prefix).inserted {
      prefix = Checksum(prefix + name).hex.prefix(8) + ":"
    }
    return prefix
  }
}

extension Batch {
  /// The feed's own, whatever an OPML file calls it.
  fileprivate var feedTitle: String? {
    items.first?.draft.flatMap { JSON(text: $0.entry.details) }?["feed_title"].string
  }
}
