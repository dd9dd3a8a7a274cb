import SyncCache
import SyncCore

/// How one job went.
package struct Outcome: Sendable {
  /// The list's name, or the source and the id.
  package let subject: String
  package var failure: Failure?
  /// Set if a list was published.
  package var entryCount: Int?
  package var activity = Status.Activity()
  package var time = Duration.zero

  init(subject: String, failure: Failure? = nil) {
    (self.subject, self.failure) = (subject, failure)
  }
}

/// How a cycle, or one request, went.
package struct Report: Sendable {
  package var outcomes: [Outcome]

  package var failures: [Failure] {
    outcomes.compactMap { outcome in outcome.failure?.prefixed(outcome.subject) }
  }

  package var activity: Status.Activity {
    outcomes.reduce(into: Status.Activity()) { sum, outcome in
      sum.downloaded += outcome.activity.downloaded
      sum.notModified += outcome.activity.notModified
      sum.failed += outcome.activity.failed
    }
  }

  /// As in `62 requests: 2 downloaded, 60 not modified (hit rate 97%)`.
  package var requestLine: String {
    let activity = activity
    let total = activity.downloaded + activity.notModified + activity.failed
    let failed = activity.failed > 0 ? ", \(activity.failed) failed" : ""
    let rate = activity.requestHitRate.map { " (hit rate \(Int(($0 * 100).rounded()))%)" } ?? ""
    return
      "\(total.counting("request")): \(activity.downloaded) downloaded, \(activity.notModified) not modified\(failed)\(rate)"
  }

  /// This report as the reply to a reader. The figures go along for a `syncworker once` that has asked a daemon.
  package var answer: Answer {
    let failures = failures
    let message = failures.map(\.description.printableLine).joined(separator: "\n")
    let rows = outcomes.map { outcome -> JSON in
      [
        "subject": outcome.subject, "entries": outcome.entryCount,
        "downloaded": outcome.activity.downloaded,
        "not_modified": outcome.activity.notModified, "failed": outcome.activity.failed,
        "milliseconds": Int(clamping: outcome.time.seconds * 1000),
      ]
    }
    return Answer(
      error: failures.first.map { CacheError($0.kind.code, message) }, summary: rows.json.text)
  }
}

extension Report {
  /// The figures of some answers, without their failures.
  package init(_ answers: [Answer]) {
    outcomes = answers.flatMap { JSON(text: $0.summary)?.array ?? [] }.map { row in
      func count(_ key: String) -> Int { min(max(row[key].int ?? 0, 0), 1 << 32) }
      var outcome = Outcome(subject: row["subject"].string ?? "")
      (outcome.entryCount, outcome.time) = (
        row["entries"].int, .milliseconds(count("milliseconds"))
      )
      (outcome.activity.downloaded, outcome.activity.notModified) = (
        count("downloaded"), count("not_modified")
      )
      outcome.activity.failed = count("failed")
      return outcome
    }
  }
}

extension Failure.Kind {
  fileprivate var code: CacheError.Code {
    switch self {
    case .missing: .notFound
    case .unreachable, .unavailable: .connectivity
    case .invalidData: .invalidData
    case .paused, .quotaSpent: .paused
    case .usage, .cache, .refused, .cancelled: .failed
    }
  }
}
