import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What a job on a list comes to, given the state in which it finds the list.
final class ListPlan: Sendable {
  /// How long a list keeps the extra pages that a reader has asked for.
  private static let pagingMemory = Duration.minutes(30)

  /// Not always the job that was given: a list that cannot be extended is refreshed instead.
  let job: Job
  let list: ConfiguredList
  let state: ListState
  let startedAt: Date
  let request: ListRequest
  /// By name, those that the stored list is current with, if this asks for that very list.
  let currentResponses: [String: ResponseRecord]

  /// Nil if there is nothing to do.
  init?(
    _ wanted: Job, list: ConfiguredList, trustsStoredList: Bool = true, in tables: Tables,
    at now: Date
  ) throws {
    let state = try tables.lists.state(of: list.name)
    if state.isLeftOut { throw Shortage.cause }
    var job = wanted
    var request = ListRequest(list: list.definition, pages: list.definition.pages)
    request.maxSize = try tables.settings.maxSize
    request.state = try tables.lists.sourceState(of: state.key)
    if state.mayHaveBacklog { request.backlogEnd = state.refreshedAt }
    request.idPrefix = state.idPrefix ?? list.definition.idPrefix ?? ""

    switch wanted {
    case .more where !state.isLoaded(at: now):
      job = .refresh(list: list.name, .hand)
    case .more:
      guard let cursor = state.cursor else { return nil }
      let heldIDs = try tables.listings.entries(on: state.key).map(\.id)
      request.part = .next(cursor: cursor, heldIDs: heldIDs)
      request.pages = 1
    case .reorder(_, let ids):
      guard state.isLoaded(at: now) else { return nil }
      request.part = .announced(order: ids)
    default:
      break
    }
    if job.trigger != .hand, let pagedAt = state.pagedAt, now.since(pagedAt) < Self.pagingMemory {
      request.pages = max(request.pages, state.loadedPages ?? 0)
    }

    var current: [String: ResponseRecord] = [:]
    if case .refresh(_, let trigger) = job {
      request.isByHand = trigger == .hand
      request.isLoaded = trustsStoredList && state.isLoaded(at: now)
      if request.isLoaded, state.loadedPages == request.pages {
        current = try tables.responses.current(of: state.key)
      }
      if trigger != .hand, let last = state.fullyRefreshedAt, let quota = QuotaLedger(list.source) {
        let elapsed = now.since(last) + list.source.schedule.slack
        request.isFull = try quota.isFullRefreshDue(after: elapsed, in: tables, at: now)
      }
    }
    request.isAsLastLoaded = !current.isEmpty

    self.job = job
    self.list = list
    self.state = state
    self.request = request
    startedAt = now
    currentResponses = current
  }

  var isRefresh: Bool {
    if case .refresh = job { true } else { false }
  }

  var isAppending: Bool { request.cursor != nil }
}

extension ListState {
  /// Whether the stored list can be extended or reordered, rather than having to be loaded anew.
  func isLoaded(at now: Date) -> Bool {
    guard fullyRefreshedAt != nil, !isLeftOut, let expiresAt else { return false }
    return expiresAt > now
  }
}
