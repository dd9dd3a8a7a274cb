import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// Gives the posts of a feed the ids that they are stored under.
///
/// An entry keeps its id for good. If the feed or a later decoder gives it another, that one is its
/// alias.
struct PostIDs {
  private let tables: Tables
  private let source: String
  private let list: ListState
  /// The list as it was.
  private let before: [StoredEntry]
  private let mayHaveAliases: Bool

  init(on list: ListState, of source: String, before: [StoredEntry], in tables: Tables) throws {
    self.tables = tables
    self.source = source
    self.list = list
    self.before = before
    mayHaveAliases = try tables.entries.hasAliases(in: source)
  }

  /// The aliases lead to ids, and are to be saved once the posts are.
  func assign(to batch: Batch, madeWithPrefix prefix: String) throws
    -> (items: [Batch.Item], aliases: [String: String])
  {
    let items = try withDistinctIDs(withOwnPrefix(batch.items, inPlaceOf: prefix))
    guard list.revision > 0 else { return (items, [:]) }
    var hasAliases = mayHaveAliases
    if batch.isFromNewDecoder, !before.isEmpty {
      for (alias, id) in try reread(items) {
        try tables.entries.setAlias(alias, for: id, of: source)
        hasAliases = true
      }
    }
    let resolved = hasAliases ? try resolvingAliases(of: items) : items
    return try recognize(resolved, givenAs: items, trustsWords: !batch.isFromNewDecoder)
  }

  /// They differ if the list has just taken over from another.
  private func withOwnPrefix(_ items: [Batch.Item], inPlaceOf prefix: String) -> [Batch.Item] {
    guard let own = list.idPrefix, own != prefix else { return items }
    return items.map { $0.renamed(own + ($0.id.after(prefix: prefix) ?? $0.id)) }
  }

  private func withDistinctIDs(_ items: [Batch.Item]) throws -> [Batch.Item] {
    let repeated = RepeatedIDs(items)
    if repeated.isEmpty, list.revision == 0 { return items }
    return try repeated.resolved(
      isStored: { try storedID(for: $0) != nil },
      storedFingerprint: { try storedID(for: $0).flatMap(content(of:))?.fingerprint })
  }

  /// The id of the stored entry that has this id or alias.
  private func storedID(for id: String) throws -> String? {
    if mayHaveAliases, let id = try tables.entries.id(withAlias: id, of: source) { return id }
    return try tables.entries.find(id, of: source)?.id
  }

  // MARK: When the feed gives other ids

  /// `trustsWords` is false if the stored posts may have been read differently.
  private func recognize(
    _ items: [Batch.Item], givenAs given: [Batch.Item], trustsWords: Bool
  ) throws -> (items: [Batch.Item], aliases: [String: String]) {
    let listed = Dictionary(before.map { ($0.id, $0.checksum) }) { first, _ in first }
    var settled: Set<String> = []
    var seen: Set<String> = []
    var doubts: [(index: Int, doubt: Recognition.Doubt)] = []
    for (index, item) in items.enumerated() {
      guard let draft = item.draft, seen.insert(item.id).inserted else { continue }
      let isAsListed = listed[item.id] == draft.checksum
      if draft.isSketch, !isAsListed { throw ListChange.listHasGone }
      if !isAsListed,
        let doubt = try doubt(about: draft, isListed: listed[item.id] != nil, trustsWords)
      {
        doubts.append((index, doubt))
      } else {
        settled.insert(item.id)
      }
    }
    let recognition = try Recognition(doubts.map(\.doubt), settled: settled) {
      try tables.entries.ids(ofPosts: $0, from: list.key)
    }

    var newIDs: [String: String] = [:]
    var aliases: [String: String] = [:]
    for (index, verdict) in zip(doubts.map(\.index), recognition.verdicts) {
      let givenID = given[index].id
      switch verdict {
      case .asNamed: continue
      case .same(let id): aliases[givenID] = id
      case .misnamed: aliases[givenID] = "\(givenID)#\(items[index].draft?.fingerprint ?? "")"
      }
      newIDs[items[index].id] = aliases[givenID]
    }
    guard !newIDs.isEmpty else { return (items, [:]) }
    return (items.map { item in newIDs[item.id].map(item.renamed) ?? item }, aliases)
  }

  /// Nil if the stored post with its id has the same title, date and text.
  private func doubt(about draft: Draft, isListed: Bool, _ trustsWords: Bool) throws
    -> Recognition.Doubt?
  {
    let post = draft.entry
    let checksum = post.postChecksum
    var doubt = Recognition.Doubt(postChecksum: post.publishedAt == nil ? nil : checksum)
    guard let namesake = try content(of: draft.id) else { return doubt }
    if namesake.postChecksum == checksum { return nil }
    doubt.namesake = draft.id

    // A guid stands for one post whatever it says, but only while its feed goes on showing it.
    let hasLinkForID = draft.id.after(prefix: list.idPrefix ?? "")?.isWebAddress == true
    let isIDInDoubt =
      (hasLinkForID && post.publishedAt != nil) || !isListed || list.fullyRefreshedAt == nil
    doubt.differsFromNamesake = trustsWords && isIDInDoubt && !post.sharesAnything(with: namesake)
    return doubt
  }

  /// An alias gives way to a post that has the id itself, or the two would become one.
  private func resolvingAliases(of items: [Batch.Item]) throws -> [Batch.Item] {
    let storedIDs = try items.map { try tables.entries.id(withAlias: $0.id, of: source) }
    let ownIDs = Set(zip(items, storedIDs).lazy.filter { $0.1 == nil }.map(\.0.id))
    return zip(items, storedIDs).map { item, storedID in
      guard let storedID, !ownIDs.contains(storedID) else { return item }
      return item.renamed(storedID)
    }
  }

  // MARK: When the decoder makes other ids

  /// Stored ids, by the ones that the decoder has made.
  private func reread(_ items: [Batch.Item]) throws -> [String: String] {
    let presentIDs = try (mayHaveAliases ? resolvingAliases(of: items) : items).map(\.id)
    let listedIDs = before.map(\.id)
    let stayingIDs = Set(listedIDs).intersection(presentIDs)
    if stayingIDs.count == listedIDs.count { return [:] }
    let arrivals = Self.candidates(among: presentIDs, besides: stayingIDs) {
      items[$0].draft?.entry
    }
    let departures = try Self.candidates(among: listedIDs, besides: stayingIDs) {
      try content(of: listedIDs[$0])
    }
    return Rereading(arrivals: arrivals, departures: departures).storedIDs
  }

  /// `entry` gives the one at an index of `ids`.
  private static func candidates(
    among ids: [String], besides stayingIDs: Set<String>, entry: (Int) throws -> Entry?
  ) rethrows -> [Rereading.Candidate] {
    var candidates: [Rereading.Candidate] = []
    var neighborID: String?
    for (index, id) in ids.enumerated().reversed() {
      if stayingIDs.contains(id) {
        neighborID = id
      } else if let entry = try entry(index) {
        candidates.append(
          Rereading.Candidate(id: entry.id, likeness: Likeness(entry), neighborID: neighborID))
      }
    }
    return candidates.reversed()
  }

  private func content(of id: String) throws -> Entry? {
    try tables.entries.content(id, of: source, lastingBeyond: .distantPast)
  }
}
