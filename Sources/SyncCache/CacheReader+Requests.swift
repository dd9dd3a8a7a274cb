import SyncCore

extension CacheReader {
  /// Whether a worker is running. Unless it is a daemon, requests wait for the next run.
  public var workerState: WorkerState { layout.workerState }

  /// Leaves a request for the worker, and returns at once. A request that is already queued is not
  /// repeated.
  public func submit(_ request: WorkerRequest) throws {
    try Inbox(layout).submit(request)
  }

  /// Leaves a request for the worker, and waits until it is done. Throws the worker's error if it
  /// failed.
  ///
  /// After a timeout or a cancellation the request stays queued.
  public func perform(_ request: WorkerRequest, timeout: Duration = .seconds(30)) async throws {
    let ticks = signal.ticks(for: timeout)
    let ticket = try Inbox(layout).submit(request)
    for await _ in ticks {
      guard let answer = try answer(to: ticket) else { continue }
      if let error = answer.error { throw error }
      return
    }
    throw try timedOut(after: timeout)
  }

  /// A whole list from memory or disk, or, if it is missing or expired, from the worker.
  ///
  /// A stale list is returned at once. If the file is absent or damaged, this waits for the worker
  /// to make it.
  public func loadList(_ name: String, timeout: Duration = .seconds(30)) async throws -> Page {
    try await load(.refresh(name), timeout: timeout) {
      try list(name)
    } again: {
      try uncountedList(name, page: nil)
    }
  }

  /// An entry from memory or disk, or, if it is missing or expired, from the worker. A story is
  /// also fetched if it has comments and none of them is stored.
  public func loadEntry(
    source: String, id: String, timeout: Duration = .seconds(30)
  ) async throws -> EntryDetail {
    func whole(_ detail: EntryDetail?) -> EntryDetail? {
      detail?.lacksItsThread == true ? nil : detail
    }
    return try await load(.entry(source: source, id: id), timeout: timeout) {
      whole(try entry(source: source, id: id))
    } again: {
      whole(try uncountedEntry(EntryKey(source: source, id: id)))
    }
  }

  /// An entry's image from disk, or else from the worker. Call it again to retry.
  ///
  /// Cancelling the task, as when a row scrolls out of sight, also cancels the download that this
  /// call asked for.
  public func loadImage(
    of entry: Entry, timeout: Duration = .seconds(30)
  ) async throws -> SavedResponse {
    guard let url = entry.imageURL else {
      throw CacheError(.notFound, "the entry \(entry.id.quoted) has no image")
    }
    return try await load(.image(of: entry), cancelledBy: .cancelImage, timeout: timeout) {
      try image(at: url)
    }
  }

  /// An entry's article from disk, or else from the worker. If the page cannot be had or has no
  /// article, the error says why. Call it again to retry.
  ///
  /// Cancelling the task also cancels the download that this call asked for.
  public func loadArticle(
    of entry: Entry, timeout: Duration = .seconds(30)
  ) async throws -> Article {
    guard entry.url != nil else {
      throw CacheError(.notFound, "the entry \(entry.id.quoted) links to no page")
    }
    return try await load(.article(of: entry), cancelledBy: .cancelArticle, timeout: timeout) {
      try storedEntry(EntryKey(source: entry.source, id: entry.id))?.article
    }
  }

  /// Nil until the worker has answered.
  package func answer(to ticket: String) throws -> Answer? {
    try unlessDamaged { try query { try $0.answer(to: ticket) } }
  }

  /// For those who wait: a damaged file is about to be rebuilt, and counts as empty until then.
  @discardableResult
  package func unlessDamaged<Value>(_ read: () throws -> Value?) throws -> Value? {
    do {
      return try read()
    } catch let error as CacheError where error.code == .damaged {
      return nil
    }
  }

  package func commits(for timeout: Duration) -> AsyncStream<Void> {
    signal.ticks(for: timeout)
  }

  package func allCommits() -> AsyncStream<Void> {
    signal.ticks()
  }

  private func load<Value>(
    _ request: WorkerRequest, cancelledBy cancellation: WorkerRequest.Kind, timeout: Duration,
    read: () throws -> Value?
  ) async throws -> Value {
    do {
      return try await load(request, timeout: timeout, first: read, again: read)
    } catch is CancellationError {
      Inbox(layout).withdraw(request)
      if workerState == .daemon {
        // If this cannot be queued, the download merely goes on.
        try? submit(WorkerRequest(cancellation, name: request.name, id: request.id))
      }
      throw CancellationError()
    }
  }

  /// Only the first read counts as a hit or a miss.
  private func load<Value>(
    _ request: WorkerRequest, timeout: Duration, first: () throws -> Value?,
    again: () throws -> Value?
  ) async throws -> Value {
    try Task.checkCancellation()
    if let value = try unlessDamaged(first) { return value }
    var ticket: String?
    for await _ in signal.ticks(for: timeout) {
      // The answer is read first: it is committed after the data.
      let answer = try ticket.flatMap(answer(to:))
      if let value = try unlessDamaged(again) { return value }
      if let answer {
        let absence = CacheError(.notFound, "the worker has nothing for \(request.name.quoted)")
        throw answer.error ?? absence
      }
      // The inbox appears when the worker first runs.
      if ticket == nil, Path.exists(layout.inbox) {
        ticket = try Inbox(layout).submit(request)
      }
    }
    throw try timedOut(after: timeout)
  }

  private func timedOut(after timeout: Duration) throws -> CacheError {
    try Task.checkCancellation()
    let outlook =
      workerState == .daemon
      ? "the worker is still at it" : "no daemon is listening, so the next run answers it"
    return CacheError(.timedOut, "no answer within \(timeout.brief); \(outlook)")
  }
}

extension EntryDetail {
  fileprivate var lacksItsThread: Bool {
    let canHaveThread = entry.kind == .story || entry.kind == .poll
    let hasComments = (entry.commentCount ?? 0) > 0
    return canHaveThread && hasComments && thread == nil
  }
}
