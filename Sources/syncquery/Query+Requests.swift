import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

// The commands that talk to the worker, or wait for it.
extension Query {
  private static let defaultTimeout = Duration.seconds(30)

  func refresh() throws -> ExitCode {
    try ask(.refresh(invocation.argument(0)))
  }

  func more() throws -> ExitCode {
    try ask(.more(invocation.argument(0)))
  }

  func fetch() throws -> ExitCode {
    try ask(.entry(source: invocation.argument(0), id: invocation.argument(1)))
  }

  func watch() throws -> ExitCode {
    let name = invocation.argument(0)
    let list = try lookup.requireList(name)
    let firstPage = try cache.uncountedList(name, page: nil)
    let changes = cache.changes(of: name, since: firstPage)
    try announce(firstPage?.list ?? list, count: firstPage?.entries.count ?? 0, new: 0)

    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait {
      var previous = firstPage
      for try await change in changes {
        // While the list is gone, as during a rebuild, there is nothing to say.
        guard let page = change.page else { continue }
        let newCount = page.newEntryCount(against: previous)
        try announce(page.list, count: page.entries.count, new: newCount)
        previous = page
      }
      return .done
    }
  }

  private func ask(_ request: WorkerRequest) throws -> ExitCode {
    let timeout = try invocation.duration(.timeout)
    try lookup.requireSubject(of: request)

    let waits = invocation.has(.wait) || timeout != nil
    if waits {
      try WorkQueue().wait {
        try await cache.perform(request, timeout: timeout ?? Self.defaultTimeout)
      }
    } else {
      try cache.submit(request)
    }
    try report(isDone: waits, note: waits ? noteOnArticle(after: request) : nil)
    return .done
  }

  /// A story is fetched all the same if its article cannot be.
  private func noteOnArticle(after request: WorkerRequest) throws -> String? {
    guard request.kind == .entry else { return nil }
    let detail = try cache.storedEntry(EntryKey(source: request.name, id: request.id))
    return detail?.articleError.map { "no article: \($0)" }
  }

  private func report(isDone: Bool, note: String?) throws {
    let worker = cache.workerState
    let state = isDone ? "done" : "queued"
    let awaitsNextRun = !isDone && worker != .daemon
    let text = awaitsNextRun ? "queued for the worker's next run; no daemon is listening" : state
    let lines = [text, note].compactMap { $0 }.map { Line($0) }
    try print(json: worker.json(ofRequestThatIsDone: isDone), text: lines)
  }

  private func announce(_ list: ListSummary, count: Int, new: Int) throws {
    let entries = count.counting("entry", "entries")
    let change = "revision \(list.revision), \(entries), \(new) new"
    try print(
      json: ListNews(list: list.name, revision: list.revision, newEntryCount: new).json,
      text: ["\(Date().timestamp) \(list.name): \(change)"])
  }
}
