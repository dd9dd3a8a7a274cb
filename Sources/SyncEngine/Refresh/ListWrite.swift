import FoundationEssentials
import SyncCache
import SyncStore

/// All that one job on a list leaves in the store.
final class ListWrite: Sendable {
  enum Change: Sendable {
    case commit(ListCommit)
    case renewal(ListRenewal)
    case failure(ListFailure)
  }

  let list: ConfiguredList
  let change: Change
  let responses: UnsavedResponses
  /// Names all of the job's responses, also those that are saved already.
  let checksums: [String: Int]
  let now: Date
  /// About the bytes of the entries that it brings.
  let entryBytes: Int

  init(
    _ change: Change, to list: ConfiguredList, with responses: UnsavedResponses,
    checksums: [String: Int],
    at now: Date
  ) {
    self.checksums = checksums
    self.list = list
    self.change = change
    self.responses = responses
    self.now = now
    entryBytes = if case .commit(let commit) = change { commit.batch.size } else { 0 }
  }

  /// The most that it adds to the cache, by the size of its content.
  var size: Int { entryBytes + responses.bytes }

  /// Applies some in one transaction, and returns what has become of each list.
  static func apply(_ writes: [ListWrite], to tables: Tables) throws -> [ListState] {
    var admission = Admission(tables)
    let states = try writes.map { try $0.apply(to: tables, admission: &admission) }
    let activity = writes.reduce(into: Status.Activity()) { $0 += $1.responses.activity }
    if let last = writes.last { try tables.activity.add(activity, at: last.now) }
    return states
  }

  /// A list for which there is no room is left out instead.
  private func apply(to tables: Tables, admission: inout Admission) throws -> ListState {
    var state = try tables.lists.state(of: list.name)
    if let size = try refusedSize(of: state, by: &admission) {
      try tables.leaveOut(list: state.key, size: size, at: now)
      state.isLeftOut = true
    }
    try responses.saveResponses(in: tables)
    guard !state.isLeftOut else { return state }
    switch change {
    case .renewal(let renewal):
      let renewed = try renewal.apply(to: tables, state: state)
      if responses.bytes == 0 { return renewed }
    case .commit(let commit): try commit.apply(to: tables)
    case .failure(let failure): try failure.apply(to: tables)
    }
    state = try tables.lists.state(of: list.name)
    if case .failure = change {
      try tables.responses.link(checksums, to: state.key, asCurrent: false)
    }
    return state
  }

  /// The size of a batch that is not to be stored. A list that is stored already may grow, and so
  /// may one whose bodies are: it is for pruning to find out whether they still fit.
  private func refusedSize(of state: ListState, by admission: inout Admission) throws -> Int? {
    guard case .commit(let commit) = change else { return nil }
    let isNew = state.entryCount == 0 && entryBytes > 0 && commit.pinnedBytes == nil
    guard try state.isLeftOut || (isNew && !admission.admits(entryBytes: entryBytes)) else {
      return nil
    }
    return try admission.size(ofEntries: entryBytes) + (commit.pinnedBytes ?? 0)
  }
}
