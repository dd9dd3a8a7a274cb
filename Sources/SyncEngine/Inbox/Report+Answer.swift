import SyncCache
import SyncCore

extension Report {
  /// This report as the reply to a reader. The figures go along for a `syncworker once` that has
  /// asked a daemon.
  var answer: Answer {
    let failures = failures
    let message = failures.map(\.description.printableLine).joined(separator: "\n")
    let error = failures.first.map { CacheError($0.kind.code, message) }
    let summary = outcomes.map(\.figures) + articleLines.map(\.json)
    return Answer(error: error, summary: summary.json.text)
  }

  /// The figures of some answers, without their failures.
  package init(_ answers: [Answer]) {
    let rows = answers.flatMap { JSON(text: $0.summary)?.array ?? [] }
    let figures = rows.filter { $0.string == nil }
    self.init(
      outcomes: figures.map(Outcome.init(figures:)), articleLines: rows.compactMap(\.string))
  }
}

extension Outcome {
  /// Keeps sums of what another process has written far from overflow.
  private static let largestFigure = 1 << 32

  fileprivate var figures: JSON {
    [
      "subject": subject,
      "entries": entryCount,
      "downloaded": activity.downloaded,
      "not_modified": activity.notModified,
      "failed": activity.failed,
      "milliseconds": Int(clamping: time.seconds * 1000),
    ]
  }

  fileprivate init(figures: JSON) {
    func count(_ key: String) -> Int { min(max(figures[key].int ?? 0, 0), Self.largestFigure) }
    self.init(subject: figures["subject"].string ?? "")
    entryCount = figures["entries"].int
    activity.downloaded = count("downloaded")
    activity.notModified = count("not_modified")
    activity.failed = count("failed")
    time = .milliseconds(count("milliseconds"))
  }
}

extension Failure.Kind {
  fileprivate var code: CacheError.Code {
    switch self {
    case .missing: .notFound
    case .unreachable, .unavailable: .connectivity
    case .invalidData: .invalidData
    case .paused, .quotaSpent: .paused
    case .usage, .cache, .refused, .gone, .noRoom, .cancelled: .failed
    }
  }
}
