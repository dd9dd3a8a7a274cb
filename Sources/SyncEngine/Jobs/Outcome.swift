import SyncCache
import SyncCore

/// How one job went.
package struct Outcome: Sendable {
  /// The list's name, or the source and the id.
  package let subject: String
  package var failure: Failure?
  /// Set if a list was published.
  package var published: (entryCount: Int, isChanged: Bool)?
  package var activity = Status.Activity()

  init(subject: String, failure: Failure? = nil) { (self.subject, self.failure) = (subject, failure) }
}

/// How a cycle, or one request, went.
package struct Report: Sendable {
  package var outcomes: [Outcome]

  package var failures: [Failure] { outcomes.compactMap { outcome in outcome.failure?.prefixed(outcome.subject) } }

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

  /// A line for each list that was published, and one for the requests.
  package var summary: String {
    let lines = outcomes.compactMap { outcome in
      outcome.published.map {
        "\(outcome.subject): \($0.entryCount.counting("entry", "entries")), \($0.isChanged ? "changed" : "unchanged")"
      }
    }
    return (lines + [requestLine]).joined(separator: "\n")
  }

  /// This report as the reply to a reader.
  package var answer: Answer {
    let failures = failures
    let message = failures.map(\.description.printableLine).joined(separator: "\n")
    return Answer(error: failures.first.map { CacheError($0.kind.code, message) }, summary: summary)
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
