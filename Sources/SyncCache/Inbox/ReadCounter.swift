import SyncCore
import Synchronization

/// Counts reads, and reports them to the worker in batches, off the reading thread.
final class ReadCounter: Sendable {
  private struct Batch {
    var report = ReadReport()
    var alarm: Alarm?
  }

  private static let batchTime = Duration.seconds(10)

  private let path: String
  private let batch = Mutex(Batch())

  init(path: String) {
    self.path = path
  }

  deinit { flush() }

  func countHit(onList name: String) {
    count { report in
      report.hits += 1
      if report.lists.count < ReadReport.nameLimit { report.lists.insert(name) }
    }
  }

  func countHit(onEntry key: EntryKey) {
    count { report in
      report.hits += 1
      if report.entries.count < ReadReport.nameLimit { report.entries.insert(key) }
    }
  }

  func countMiss() {
    count { $0.misses += 1 }
  }

  func flush() {
    let report = batch.withLock { exchange(&$0, with: Batch()).report }
    guard report != ReadReport() else { return }
    // Counts are advisory: if the inbox is missing or full, they are dropped.
    try? Inbox(CacheLayout(database: path)).submit(report)
  }

  private func count(_ change: (inout ReadReport) -> Void) {
    batch.withLock { batch in
      change(&batch.report)
      guard batch.alarm == nil else { return }
      batch.alarm = Alarm(after: Self.batchTime) { [weak self] in self?.flush() }
    }
  }
}
