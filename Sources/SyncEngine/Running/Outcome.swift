import FoundationEssentials
import SyncCache
import SyncCore

/// How one job or step went.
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
  /// What is probably a mistake in the config, though the list has loaded.
  var warnings: [Failure] = []
  var articles = ArticleTally()
  /// A refresh has failed, and its list is still due since that could not be written.
  var isUnrecorded = false
  /// Its host's turn was too far off, and nobody is waiting for the result.
  var isPutOff = false
  /// When its list is due next, if the job has found that out.
  var dueAt: Date?

  var wasCancelled: Bool { failure?.kind == .cancelled }

  init(subject: String, failure: Failure? = nil) {
    self.subject = subject
    self.failure = failure
  }
}
