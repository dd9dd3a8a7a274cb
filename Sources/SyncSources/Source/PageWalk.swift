import SyncCore
import SyncHTTP

/// Reads the pages that a request wants, one after the other, and joins them. The list ends at a
/// page that names no next one or that leads back; where pages are only counted, at one with nothing new.
struct PageWalk {
  /// Those of the pages that have been asked for. The top of the list has none.
  private(set) var cursors: [String?] = []
  private let request: ListRequest
  private let mayLackLaterPage: Bool
  private var knownIDs: Set<String>
  /// A list that ends with its first page may just be short, or may have its paging set wrongly.
  private var warnings: [Batch.Warning] = []

  /// Unless it `mayLackLaterPage`, one that is not there is reported.
  init(request: ListRequest, mayLackLaterPage: Bool = false) {
    self.request = request
    self.mayLackLaterPage = mayLackLaterPage
    knownIDs = Set(request.heldIDs)
  }

  /// What a later page is to fail with. One that is not there says nothing about the first.
  /// Some servers, WordPress among them, call a number past their last page a bad request.
  static func failure(_ failure: Failure, ofLaterPage response: Response, isCounted: Bool = false)
    -> Failure
  {
    let isBadNumber = isCounted && HTTPStatus.badRequests.contains(response.status)
    let isGone = isBadNumber || [HTTPStatus.notFound, HTTPStatus.gone].contains(response.status)
    return isGone ? Failure(.missing, failure.description) : failure
  }

  /// `load` gives the page at a cursor. The first one lends all but its items to the result.
  mutating func batch(loading load: (String?) async throws -> Batch) async throws -> Batch {
    var batch = try await page(at: request.cursor, loading: load)
    if request.cursor == nil {
      let isOnlyPage = batch.cursor == nil || batch.items.isEmpty
      batch.pageSize = isOnlyPage ? request.list.pageSize : batch.items.count
    }
    var isPastEmptyPage = batch.items.isEmpty
    var size = batch.size
    while let cursor = batch.cursor, cursors.count < request.pages {
      let page = try await page(at: cursor, loading: load)
      size += page.size
      // All pages are in memory until the last has come.
      if size > request.maxSize { return Batch(tooLarge: size / cursors.count * request.pages) }
      batch.items += page.items
      batch.skippedCount += page.skippedCount
      try Batch.check(count: request.heldIDs.count + batch.items.count)
      batch.cursor = page.cursor
      batch.problem = page.problem
      batch.lacksPage = page.lacksPage
      if isPastEmptyPage, request.backlogEnd != nil { batch.backlog += page.items.map(\.id) }
      if page.items.isEmpty { isPastEmptyPage = true }
      if page.items.count + page.skippedCount > 0 { batch.warnings.merge(page.warnings) }
    }
    guard batch.skippedCount <= request.heldIDs.count + batch.items.count else {
      throw Failure.invalidData("most of the items on its pages have no id; check fields.id")
    }
    batch.warnings += warnings
    return batch
  }

  /// Without the entries that earlier pages have had.
  private mutating func page(
    at cursor: String?, loading load: (String?) async throws -> Batch
  ) async throws -> Batch {
    cursors.append(cursor)
    var page: Batch
    do {
      page = try await load(cursor)
    } catch let failure as Failure where cursor != nil {
      return try lastPage(endedBy: failure)
    }
    let count = page.items.count
    if !knownIDs.isEmpty { page.items.removeAll { [knownIDs] in knownIDs.contains($0.id) } }
    let repeatsFirst = isOnSecondPage && page.items.isEmpty && count > 1 && count == knownIDs.count
    if repeatsFirst { warn("repeats the first; if there are more, check the keys for paging") }
    // Known items alone may be a sign of a circle, and then `more` would never come to an end.
    let mayGoOn = page.isCursorNamed && (count == 0 || cursors.count < request.pages)
    let isLast = repeatsFirst || (page.items.isEmpty && !mayGoOn)
    if isLast || cursors.contains(page.cursor) { page.cursor = nil }
    if page.cursor != nil { knownIDs.formUnion(page.items.lazy.map(\.id)) }
    return page
  }

  /// Throws unless the failure of a later page says that there is none.
  private mutating func lastPage(endedBy failure: Failure) throws -> Batch {
    guard failure.kind == .missing else {
      let isAboutThePage = failure.kind != .cache && !failure.isPause
      throw isAboutThePage && request.cursor == nil ? failure.prefixed(pageName) : failure
    }
    var page = Batch([])
    if !mayLackLaterPage {
      page.problem = Failure(.refused, "a later page is gone (\(failure)); the list ends there")
      page.lacksPage = true
    } else if isOnSecondPage {
      warn("is not there (\(failure)); if there are more, check the keys for paging")
    }
    return page
  }

  private var isOnSecondPage: Bool { cursors.count == 2 }
  private var pageName: String { "page \(cursors.count)" }

  private mutating func warn(_ problem: String) {
    warnings.append(Batch.Warning(subject: pageName, problem: problem))
  }
}

extension [Batch.Warning] {
  /// Adds those of a later page.
  fileprivate mutating func merge(_ later: [Batch.Warning]) {
    let subjects = later.map(\.subject)
    let lasting = filter { !$0.isAboutAllItems || subjects.contains($0.subject) }
    self = (lasting + later.filter { !$0.isAboutAllItems }).unique(by: \.subject)
  }
}
