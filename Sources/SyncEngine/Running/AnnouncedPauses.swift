import FoundationEssentials
import SyncCore

/// The pauses that the log has told of. A spent quota stops each of a source's lists as it comes
/// due, and is news only the first time.
struct AnnouncedPauses {
  private var ends: [SharedCause: Date] = [:]

  /// The report without the lists that have only run into one of them.
  mutating func news(in report: Report, at now: Date) -> Report {
    let known = ends.filter { $0.value > now }
    ends = known
    let news = report.outcomes.filter { outcome in
      guard let cause = outcome.sharedCause, let end = outcome.failure?.pausedUntil?.date else {
        return true
      }
      ends[cause] = end
      return known[cause] == nil
    }
    return Report(outcomes: news)
  }
}
