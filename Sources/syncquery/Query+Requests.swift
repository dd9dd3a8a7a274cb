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
    try lookup.requireList(name)
    var first = ListTracker()
    _ = first.update(with: try cache.outlines(of: name))
    for state in first.states { try announce(state) }

    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait { [first] in
      var tracker = first
      for await _ in cache.allCommits() {
        let outlines = try cache.unlessDamaged { try cache.outlines(of: name) }
        for news in tracker.update(with: outlines ?? []) { try announce(news) }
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

  private func announce(_ news: ListNews) throws {
    let list = news.list
    let entries = list.entryCount.counting("entry", "entries")
    let change = "revision \(list.revision), \(entries), \(news.newEntryCount) new"
    try print(json: news.json, text: ["\(Date().timestamp) \(list.name): \(change)"])
  }
}
