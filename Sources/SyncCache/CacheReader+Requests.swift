import SyncCore
import SyncSQLite

/// The worker's reply to a request.
package struct Answer: Sendable, Equatable {
  package var error: CacheError?
  /// The figures that `syncworker once` prints.
  package var summary: String

  package init(error: CacheError? = nil, summary: String = "") {
    (self.error, self.summary) = (error, summary)
  }
}

extension CacheReader {
  /// Whether a worker is running. Unless it is a daemon, requests wait for the next run.
  public var workerState: WorkerState { layout.workerState }

  /// Leaves a request for the worker, and returns at once. A request that is already queued is not repeated.
  public func submit(_ request: WorkerRequest) throws { try Inbox(layout).submit(request) }

  /// Leaves a request for the worker, and waits until it is done. Throws the worker's error if it failed.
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
  /// A stale list is returned at once. If the file is absent or damaged, this waits for the worker to make it.
  public func loadList(_ name: String, timeout: Duration = .seconds(30)) async throws -> Page {
    try await load(.refresh(name), timeout: timeout, counted: { try list(name) }) {
      try uncountedList(name, page: nil)
    }
  }

  /// An entry from memory or disk, or, if it is missing or expired, from the worker. A story is also fetched if it has
  /// comments that are not stored.
  public func loadEntry(source: String, id: String, timeout: Duration = .seconds(30)) async throws
    -> EntryDetail
  {
    func whole(_ detail: EntryDetail?) -> EntryDetail? {
      guard let detail, [.story, .poll].contains(detail.entry.kind) else { return detail }
      return detail.thread == nil && detail.entry.commentCount ?? 0 > 0 ? nil : detail
    }
    return try await load(.entry(source: source, id: id), timeout: timeout) {
      whole(try entry(source: source, id: id))
    } again: {
      whole(try uncountedEntry(EntryKey(source: source, id: id)))
    }
  }

  /// An entry's image from disk, or else from the worker. Call it again to retry.
  ///
  /// Cancelling the task, as when a row scrolls out of sight, also cancels the download that this call asked for.
  public func loadImage(of entry: Entry, timeout: Duration = .seconds(30)) async throws
    -> SavedResponse
  {
    guard let url = entry.imageURL else {
      throw CacheError(.notFound, "the entry \(entry.id.quoted) has no image")
    }
    do {
      return try await load(.image(of: entry), timeout: timeout, counted: { try image(at: url) }) {
        try image(at: url)
      }
    } catch is CancellationError {
      Inbox(layout).withdraw(.image(of: entry))
      if workerState == .daemon {
        try? submit(WorkerRequest(.cancelImage, name: entry.source, id: entry.id))
      }
      throw CancellationError()
    }
  }

  /// Nil until the worker has answered.
  package func answer(to ticket: String) throws -> Answer? {
    try unlessDamaged {
      try query { connection in
        try connection.first("SELECT code, message, summary FROM answer WHERE ticket = ?", ticket) {
          row in
          let error = row.text(0).map {
            CacheError(CacheError.Code(rawValue: $0), row.text(1) ?? "")
          }
          return Answer(error: error, summary: row.text(2) ?? "")
        }
      }
    }
  }

  /// For those who wait: a damaged file is about to be rebuilt, and counts as empty until then.
  @discardableResult
  package func unlessDamaged<Value>(_ read: () throws -> Value?) throws -> Value? {
    do { return try read() } catch let error as CacheError where error.code == .damaged {
      return nil
    }
  }

  package func commits(for timeout: Duration) -> AsyncStream<Void> { signal.ticks(for: timeout) }

  private func load<Value>(
    _ request: WorkerRequest, timeout: Duration, counted: () throws -> Value?,
    again: () throws -> Value?
  ) async throws -> Value {
    try Task.checkCancellation()
    if let value = try unlessDamaged(counted) { return value }
    var ticket: String?
    for await _ in signal.ticks(for: timeout) {
      // The answer is read first: it is committed after the data.
      let answer = try ticket.flatMap(answer(to:))
      if let value = try unlessDamaged(again) { return value }
      if let answer {
        throw answer.error
          ?? CacheError(.notFound, "the worker has nothing for \(request.name.quoted)")
      }
      // The inbox appears when the worker first runs.
      if ticket == nil, Path.exists(layout.inbox) { ticket = try Inbox(layout).submit(request) }
    }
    throw try timedOut(after: timeout)
  }

  private func timedOut(after timeout: Duration) throws -> CacheError {
    try Task.checkCancellation()
    let state =
      workerState == .daemon
      ? "the worker is still at it" : "no daemon is listening, so the next run answers it"
    return CacheError(.timedOut, "no answer within \(timeout.brief); \(state)")
  }
}
