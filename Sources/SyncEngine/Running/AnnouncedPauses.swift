import FoundationEssentials
import SyncCore

/// The pauses that the log has told of. A spent quota stops each of a source's lists as it comes
/// due, and is news only the first time.
struct AnnouncedPauses {
  private struct Key: Hashable {
    let source: String
    let description: String
  }

  private var ends: [Key: Date] = [:]

  /// The report without the lists that have only run into one of them.
  mutating func news(in report: Report, at now: Date) -> Report {
    let known = ends.filter { $0.value > now }
    ends = known
    let news = report.outcomes.filter { outcome in
      guard let failure = outcome.failure, let end = failure.pausedUntil else { return true }
      let key = Key(source: outcome.subject.cut(at: "/").head, description: failure.description)
      ends[key] = end
      return known[key] == nil
    }
    return Report(outcomes: news)
  }
}
