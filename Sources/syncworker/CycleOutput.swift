import Glibc
import SyncCLI
import SyncCore
import SyncEngine

/// What `syncworker once` shows a person: its progress, and then a table.
struct CycleOutput: Sendable {
  private static let progressInterval = Duration.milliseconds(100)

  let isQuiet: Bool
  let logsJSON: Bool

  @Loop func showing<Value>(
    progress: @escaping @Loop () -> String, during work: () async throws -> Value
  ) async throws -> Value {
    guard !isQuiet, !logsJSON, isatty(STDERR_FILENO) == 1 else { return try await work() }
    let display = Loop.start {
      while !Task.isCancelled {
        Terminal.show(progress: progress())
        // Only a cancellation ends a sleep early.
        try? await Alarm.sleep(for: Self.progressInterval)
      }
    }
    defer {
      display.cancel()
      Terminal.show(progress: nil)
    }
    return try await work()
  }

  func printTable(of report: Report) {
    guard !isQuiet else { return }
    let headings = ["LIST", "ENTRIES", "DOWNLOADED", "NOT MODIFIED", "TIME"]
    let table = TextLayout.table(headings, report.outcomes.map(Self.row)) { index in
      report.outcomes[index].failure == nil ? nil : .bad
    }
    // The exit code is the cycle's, also if nobody reads this.
    try? Terminal.print(
      lines: table + ([report.requestLine] + report.articleLines).map { Line($0) })
  }

  private static func row(of outcome: Outcome) -> [String] {
    let milliseconds = Int(clamping: outcome.time.seconds * 1000)
    return [
      outcome.subject,
      outcome.entryCount.map(String.init) ?? "-",
      String(outcome.activity.downloaded),
      String(outcome.activity.notModified),
      outcome.time < .seconds(10) ? "\(milliseconds) ms" : outcome.time.brief,
    ]
  }
}
