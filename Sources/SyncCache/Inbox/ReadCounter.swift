import SyncCore

/// Counts reads, and reports them to the worker in batches, off the reading thread.
final class ReadCounter: Sendable {
  private struct State {
    var report = ReadReport()
    var alarm: Alarm?
  }

  private static let batchTime = Duration.seconds(10)
  private let path: String
  private let state = Locked(State())

  init(path: String) { self.path = path }

  deinit { flush() }

  func count(isHit: Bool, list: String? = nil, entry: EntryKey? = nil) {
    state.withLock { state in
      if isHit { state.report.hits += 1 } else { state.report.misses += 1 }
      if isHit, let list, state.report.lists.count < ReadReport.nameLimit {
        state.report.lists.insert(list)
      }
      if isHit, let entry, state.report.entries.count < ReadReport.nameLimit {
        state.report.entries.insert(entry)
      }
      if state.alarm == nil {
        state.alarm = Alarm(after: Self.batchTime) { [weak self] in self?.flush() }
      }
    }
  }

  /// Counts are advisory: if the inbox is missing or full, they are dropped.
  func flush() {
    let report = state.withLock { exchange(&$0, with: State()).report }
    if report != ReadReport() { try? Inbox(CacheLayout(database: path)).submit(report) }
  }
}
