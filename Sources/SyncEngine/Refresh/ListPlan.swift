import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a job on a list comes to, given the state in which it finds the list.
struct ListPlan: Sendable {
  /// How long a list keeps the extra pages that a reader has asked for.
  private static let pagingMemory = Duration.minutes(30)

  /// Not always the job that was given: a list that cannot be extended is refreshed instead.
  let job: Job
  let list: ConfiguredList
  let state: ListState
  let startedAt: Date
  var request: ListRequest
  /// By name, those that the stored list is current with, if it `mayBeUnchanged`.
  var currentResponses: [String: ResponseRecord] = [:]

  /// Nil if there is nothing to do.
  init?(_ wanted: Job, list: ConfiguredList, state: ListState, at now: Date) {
    self.list = list
    self.state = state
    startedAt = now
    request = ListRequest(list: list.definition, pages: list.definition.pages)
    request.idPrefix = state.idPrefix ?? list.definition.idPrefix ?? ""
    switch wanted {
    case .more where !state.isLoaded(at: now):
      job = .refresh(list: list.name, .hand)
    case .more:
      guard let cursor = state.cursor else { return nil }
      job = wanted
      request.part = .next(cursor: cursor, heldIDs: [])
      request.pages = 1
    case .reorder(_, let ids):
      guard state.isLoaded(at: now) else { return nil }
      job = wanted
      request.part = .announced(order: ids)
    default:
      job = wanted
    }
    if job.trigger != .hand, let pagesInUse = Self.pagesInUse(state, at: now) {
      request.pages = max(request.pages, pagesInUse)
    }
  }

  var isRefresh: Bool {
    if case .refresh = job { true } else { false }
  }

  var isAppending: Bool { request.cursor != nil }

  /// Whether this asks for the very list that is stored.
  var mayBeUnchanged: Bool {
    isRefresh && state.isLoaded(at: startedAt) && state.loadedPages == request.pages
  }

  /// The time since the last full refresh, if this one may be a light one.
  var timeSinceFullRefresh: Duration? {
    guard isRefresh, job.trigger != .hand, let last = state.fullyRefreshedAt else { return nil }
    return startedAt.since(last) + list.source.schedule.slack
  }

  /// The pages that are loaded, if a reader has paged lately.
  private static func pagesInUse(_ state: ListState, at now: Date) -> Int? {
    guard let pagedAt = state.pagedAt, now.since(pagedAt) < pagingMemory else { return nil }
    return state.loadedPages
  }
}

extension ListState {
  /// Whether the stored list can be extended or reordered, rather than having to be loaded anew.
  func isLoaded(at now: Date) -> Bool {
    guard fullyRefreshedAt != nil, !isLeftOut, let expiresAt else { return false }
    return expiresAt > now
  }
}
