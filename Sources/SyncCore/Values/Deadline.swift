import FoundationEssentials

/// The time at which a wait is over, if it ever is.
package enum Deadline: Sendable, Hashable, Comparable {
  case at(Date)
  /// Only the user can end it.
  case never

  package var date: Date? {
    if case .at(let date) = self { date } else { nil }
  }
}
