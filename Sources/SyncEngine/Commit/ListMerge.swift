import FoundationEssentials
import SyncCore
import SyncStore

/// Rebuilds a list of the newest entries of others, within one transaction.
struct ListMerge: Sendable {
  private static let length = 100

  let list: ConfiguredList
  let now: Date

  /// Returns the number of entries, or nil if the list has never had any member to go by.
  @discardableResult
  func apply(to tables: Tables) throws -> Int? {
    let state = try tables.lists.state(of: list.name)
    let members = try (list.memberNames ?? []).map(tables.lists.state(of:))
    let haveAllFailed = members.allSatisfy { $0.lastError != nil }
    let error = haveAllFailed ? members.first?.lastError : nil
    try tables.lists.recordMerge(of: state.key, at: now, error: error)

    let usable = usable(among: members.filter { !$0.isLeftOut })
    guard let lifetime = Self.lifetime(mergedFrom: usable) else {
      return state.expiresAt == nil ? nil : state.entryCount
    }
    try tables.lists.setLifetime(lifetime, of: state.key)
    let digest = Self.digest(of: usable)
    if digest == state.sourceState, state.entryCount > 0 { return state.entryCount }
    let candidates = try usable.flatMap { try tables.listings.datedEntries(on: $0.key) }
    let newestFirst = candidates.sorted { $0.date > $1.date }.map(\.key).unique()
    let keys = Array(newestFirst.prefix(Self.length))
    let before = state.entryCount > 0 ? try tables.listings.keys(on: state.key) : []
    try tables.setOrder(keys, of: state, replacing: before)
    try tables.lists.update(state.key, title: nil, sourceState: digest)
    return keys.count
  }

  /// Changes with the content of any of them.
  private static func digest(of members: [ListState]) -> String {
    var checksum = Checksum()
    for member in members { checksum.add(member.revision) }
    return checksum.hex
  }

  /// A member that has failed for long is left out, or the list would soon expire with it.
  private func usable(among members: [ListState]) -> [ListState] {
    guard let lastExpiry = members.compactMap(\.expiresAt).max() else { return [] }
    let leastExpiry = max(now, lastExpiry - list.source.schedule.maxAge / 2)
    return members.filter { ($0.expiresAt ?? now) > leastExpiry }
  }

  /// The list is as fresh as its freshest member, and expires with its first.
  private static func lifetime(mergedFrom members: [ListState]) -> Lifetime? {
    guard let refreshedAt = members.compactMap(\.refreshedAt).max(),
      let staleAt = members.compactMap(\.staleAt).max(),
      let expiresAt = members.compactMap(\.expiresAt).min()
    else { return nil }
    return Lifetime(refreshedAt: refreshedAt, staleAt: staleAt, expiresAt: expiresAt)
  }
}

extension Store {
  /// Rebuilds those of some lists that are made of others, for when they have lost members.
  func merge(_ lists: [ConfiguredList], at now: Date) async throws {
    try await writeInSteps(lists.filter(\.isMerged)) { tables, lists in
      for list in lists { try ListMerge(list: list, now: now).apply(to: tables) }
    }
  }
}
