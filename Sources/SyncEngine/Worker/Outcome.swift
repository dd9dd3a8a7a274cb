import SyncCache
import SyncCore

/// How one job went.
package struct Outcome: Sendable {
  /// The list's name, or the source and the id.
  package let subject: String
  package var failure: Failure?
  /// Set if a list was committed.
  package var entryCount: Int?
  package var activity = Status.Activity()
  package var time = Duration.zero
  /// The entries that were asked for by id, and that the origin does not have.
  var missingIDs: [String] = []
  /// A refresh has failed, and its list is still due since that could not be written.
  var isUnrecorded = false

  init(subject: String, failure: Failure? = nil) {
    self.subject = subject
    self.failure = failure
  }
}

/// How a cycle, or one request, went.
package struct Report: Sendable {
  package var outcomes: [Outcome] = []

  package var failures: [Failure] {
    outcomes.compactMap { $0.failure?.prefixed($0.subject) }
  }

  package var activity: Status.Activity {
    outcomes.reduce(into: Status.Activity()) { $0 += $1.activity }
  }

  /// As in `62 requests: 2 downloaded, 60 not modified (hit rate 97%)`.
  package var requestLine: String {
    let activity = activity
    let total = activity.downloaded + activity.notModified + activity.failed
    var line = "\(total.counting("request")): \(activity.downloaded) downloaded"
    line += ", \(activity.notModified) not modified"
    if activity.failed > 0 { line += ", \(activity.failed) failed" }
    if let rate = activity.requestHitRate { line += " (hit rate \(Int((rate * 100).rounded()))%)" }
    return line
  }
}
