import SyncCache
import SyncCore

/// How a cycle, or one request, went.
package struct Report: Sendable {
  package var outcomes: [Outcome] = []
  /// What has become of the lists' articles, if those were waited for.
  package var articleLines: [String] = []

  /// A cause that many lists have in common is there once, with the first of their names.
  package var failures: [Failure] {
    var groups: [(failure: Failure, subjects: [String])] = []
    var indices: [SharedCause: Int] = [:]
    for outcome in outcomes {
      guard let failure = outcome.failure else { continue }
      if let cause = outcome.sharedCause {
        if let index = indices[cause] {
          groups[index].subjects.append(outcome.subject)
          continue
        }
        indices[cause] = groups.count
      }
      groups.append((failure, [outcome.subject]))
    }
    return groups.map { $0.failure.prefixed($0.subjects.enumeration) }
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
}

/// Trouble that is no list's own: a spent quota, a paused host, a lack of room.
struct SharedCause: Hashable {
  /// Nil if it is the whole cache's.
  let source: String?
  let description: String
}

extension Outcome {
  var sharedCause: SharedCause? {
    guard let failure else { return nil }
    switch failure.kind {
    case .cache, .noRoom:
      return SharedCause(source: nil, description: failure.description)
    case .paused(until: .at):
      return SharedCause(source: subject.cut(at: "/").head, description: failure.description)
    default:
      return nil
    }
  }
}
