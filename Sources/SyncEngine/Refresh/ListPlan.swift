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
  private(set) var request: ListRequest
  /// By name, those that the stored list is current with, if this asks for that very list.
  private(set) var currentResponses: [String: ResponseRecord] = [:]

  /// Nil if there is nothing to do.
  init?(_ wanted: Job, list: ConfiguredList, in tables: Tables, at now: Date) throws {
    self.list = list
    state = try tables.lists.state(of: list.name)
    if state.isLeftOut { throw Shortage.cause }
    startedAt = now
    request = ListRequest(list: list.definition, pages: list.definition.pages)
    request.state = try tables.lists.sourceState(of: state.key)
    request.idPrefix = state.idPrefix ?? list.definition.idPrefix ?? ""

    switch wanted {
    case .more where !state.isLoaded(at: now):
      job = .refresh(list: list.name, .hand)
    case .more:
      guard let cursor = state.cursor else { return nil }
      job = wanted
      let heldIDs = try tables.listings.entries(on: state.key).map(\.id)
      request.part = .next(cursor: cursor, heldIDs: heldIDs)
      request.pages = 1
    case .reorder(_, let ids):
      guard state.isLoaded(at: now) else { return nil }
      job = wanted
      request.part = .announced(order: ids)
    default:
      job = wanted
    }

    if job.trigger != .hand, let pagesInUse { request.pages = max(request.pages, pagesInUse) }
    if isRefresh, state.isLoaded(at: now), state.loadedPages == request.pages {
      currentResponses = try tables.responses.current(of: state.key, at: now)
      request.isAsLastLoaded = !currentResponses.isEmpty
    }
    if let elapsed = timeSinceFullRefresh, let quota = QuotaLedger(list.source) {
      request.isFull = try quota.isFullRefreshDue(after: elapsed, in: tables, at: now)
    }
  }

  var isRefresh: Bool {
    if case .refresh = job { true } else { false }
  }

  var isAppending: Bool { request.cursor != nil }

  /// Has the source take nothing of the stored list for granted.
  mutating func disregardStoredList() {
    currentResponses = [:]
    request.isAsLastLoaded = false
  }

  /// Set if this may be a light refresh.
  private var timeSinceFullRefresh: Duration? {
    guard isRefresh, job.trigger != .hand, let last = state.fullyRefreshedAt else { return nil }
    return startedAt.since(last) + list.source.schedule.slack
  }

  /// The pages that are loaded, if a reader has paged lately.
  private var pagesInUse: Int? {
    guard let pagedAt = state.pagedAt, startedAt.since(pagedAt) < Self.pagingMemory else {
      return nil
    }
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
