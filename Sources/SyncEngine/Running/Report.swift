import SyncCache
import SyncCore

/// How a cycle, or one request, went.
package struct Report: Sendable {
  package var outcomes: [Outcome] = []
  /// What has become of the lists' articles, if those were waited for.
  package var articleLines: [String] = []

  /// Each cause is there once, with the first names of the lists that it has struck.
  package var failures: [Failure] {
    let failed = outcomes.compactMap { outcome in outcome.failure.map { (outcome.subject, $0) } }
    return Self.grouped(failed)
  }

  /// Likewise, what is probably a mistake in the config.
  var warnings: [Failure] {
    Self.grouped(outcomes.flatMap { outcome in outcome.warnings.map { (outcome.subject, $0) } })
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
    if let rate = activity.requestHitRate { line += " (hit rate \(rate.percentage))" }
    return line
  }

  /// Adds later outcomes, in place of any earlier ones of the same subjects.
  mutating func update(with later: [Outcome]) {
    let subjects = outcomes.isEmpty ? [] : Set(later.map(\.subject))
    outcomes = outcomes.filter { !subjects.contains($0.subject) } + later
  }

  /// Fails those of its lists that are left out, and adds some others that are.
  mutating func add(_ shortage: Shortage, naming others: [String] = []) {
    let leftOut = Set(shortage.listNames)
    for index in outcomes.indices where leftOut.contains(outcomes[index].subject) {
      outcomes[index].failure = shortage.failure
      outcomes[index].entryCount = nil
    }
    let subjects = Set(outcomes.map(\.subject))
    for name in others where !subjects.contains(name) {
      outcomes.append(Outcome(subject: name, failure: shortage.failure))
    }
  }

  private static func grouped(_ failures: [(subject: String, failure: Failure)]) -> [Failure] {
    let groups = Dictionary(grouping: failures) { Cause(of: $0.failure) }
    return failures.map { Cause(of: $0.failure) }.unique().compactMap { cause in
      guard let group = groups[cause], let first = group.first else { return nil }
      // Of a refusal and the pause after it, the latter says all.
      let lastEnd = group.compactMap(\.failure.pausedUntil).max()
      let example = group.first { $0.failure.pausedUntil == lastEnd } ?? first
      var failure = example.failure
      let others = failure.isPause ? group.filter(\.failure.isPause) : group
      if others.contains(where: { $0.failure != failure }) {
        failure.description += " (for \(example.subject), and the like for the rest)"
      }
      return failure.prefixed(group.map(\.subject).enumeration)
    }
  }
}
